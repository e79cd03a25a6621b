package checkedbuild

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/debugbuild"
)

// The ledger is a file beside a build's library. It tells the layer of the objects, and brings back the counts: see checks.h.

type ledgerHeader struct {
	Objects, Checkpoints        uint64
	FollowsMemory, HasSubGroups flag
	Launches, Gaps              uint64
}

type flag struct {
	Is bool
	_  [7]byte
}

type plannedObject struct {
	Space                           space
	Parameter, Offset, Size, Origin uint64
	IsConst                         flag
}

// counts has one for each check.
type counts [8]uint64

// gaps are in the order of their bits.
var gaps = []string{
	"Races in the kernel %s, past the limit of 2 GB of history, or of 4,096 work-items in a group.",
	"A pointer argument of the kernel %s, whose memory has no known size.",
	"Uninitialized reads of shared virtual memory, in the kernel %s.",
	"A launch of the kernel %s that was under way when the checks changed.",
}

func ledgerOf(library string) string { return library + ".ledger" }

// WriteLedger must come before the program loads the library.
func (b *Build) WriteLedger(library string) error {
	header := ledgerHeader{
		Objects: uint64(len(b.objects.all)), Checkpoints: uint64(len(b.checkpoints) + 1),
		FollowsMemory: flag{Is: b.followsMemory()}, HasSubGroups: flag{Is: b.hasSubGroups},
	}
	objects := make([]plannedObject, header.Objects)
	for i, object := range b.objects.all {
		objects[i] = plannedObject{Space: object.space, Offset: object.Offset, Size: object.Size, Origin: uint64(object.origin)}
		if object.IsPointee {
			objects[i] = plannedObject{Space: object.space, Parameter: uint64(object.Parameter), Origin: uint64(object.origin), IsConst: flag{Is: object.IsConst()}}
		}
	}
	var ledger bytes.Buffer
	for _, part := range []any{header, objects, make([]counts, header.Checkpoints)} {
		_ = binary.Write(&ledger, binary.LittleEndian, part) // each is of a fixed size
	}
	return os.WriteFile(ledgerOf(library), ledger.Bytes(), 0o600)
}

// Summary reads the ledger. placeOf gives the user's line for a site.
func (b *Build) Summary(library string, placeOf func(*debugbuild.Site) check.Place) (summary check.Summary) {
	name := b.kernel.Functions[0].Name
	data, err := os.ReadFile(ledgerOf(library))
	ledger := bytes.NewReader(data)
	var header ledgerHeader
	counted := make([]counts, len(b.checkpoints)+1)
	for _, part := range []any{&header, make([]plannedObject, len(b.objects.all)), counted} {
		err = errors.Join(err, binary.Read(ledger, binary.LittleEndian, part))
	}
	if err != nil {
		return check.Summary{Unchecked: []string{fmt.Sprintf("The counts of the kernel %s, which are lost.", name)}}
	}
	for number, times := range counted[1:] {
		for bit, count := range times {
			if count > 0 {
				place := placeOf(b.SiteOf(number + 1))
				summary.Counts = append(summary.Counts, check.Count{Check: check.Set(1 << bit).Kind().Name, File: place.File, Line: place.Line, Times: count})
			}
		}
	}
	for bit, gap := range gaps {
		if header.Gaps>>bit&1 != 0 {
			summary.Unchecked = append(summary.Unchecked, fmt.Sprintf(gap, name))
		}
	}
	if header.Launches > 0 {
		summary.Kernels = 1
		summary.Unchecked = slices.Concat(summary.Unchecked, b.blindSpots(name))
	}
	return summary
}

func (b *Build) blindSpots(name string) (sentences []string) {
	if b.hasSubGroups {
		sentences = append(sentences, fmt.Sprintf("Races within a work-group of the kernel %s, which uses sub-groups.", name))
	}
	if b.hasImages {
		sentences = append(sentences, fmt.Sprintf("The images of the kernel %s.", name))
	}
	return sentences
}
