package numba

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// A function's fast code has no markers, and may be inlined into other fast code. The debug information names each
// part for its copy and its function's id, as agent/_dap_numba/fast/names.py has them.
const (
	fastCopy    = "dap.optimised."
	resumedCopy = "dap.resumed."
	quietCopy   = "dap.quiet."
	flagsSymbol = "dap.flags."
)

// fastCode is what a record's description says of it.
type fastCode struct {
	// Cookie is in place of liveCookie.
	Cookie int64 `json:"cookie"`
	// Origin is the offset, in the other copies' records, of the address of the fast copy's.
	Origin uint64 `json:"origin"`
	// Polls has an entry for each flag.
	Polls []poll `json:"polls"`
	// FreesEarly means that it lets a local's memory go with work still to do.
	FreesEarly bool `json:"freesEarly"`
	// QuietReads means that the quiet copy reads arrays. Its caller then writes its own record before the call.
	QuietReads bool `json:"quietReads"`
}

// fastFrames gives the calls in fast code that a machine frame stands for, innermost first.
func (c *code) fastFrames(machine *symbols.Frame, mem types.Memory) (frames []engine.Frame) {
	host := machine.Module.Debug().FunctionAt(machine.Position())
	if host == nil {
		return nil
	}
	for _, call := range host.Calls(machine.Position()) {
		cut := strings.LastIndexByte(call.Name, '.') + 1
		kind, marked := call.Name[:cut], c.split[call.Name[cut:]]
		if marked == nil {
			continue
		}
		switch kind {
		case fastCopy, resumedCopy:
			frames = append(frames, marked.optimisedFrames(call, kind, machine, mem)...)
		case quietCopy:
			frames = append(frames, marked.quietFrames(call, mem)...)
		}
	}
	return frames
}

func (f *function) optimisedFrames(call symbols.Call, kind string, machine *symbols.Frame, mem types.Memory) []engine.Frame {
	if len(call.Variables) != 1 {
		return nil
	}
	a := f.record.locate(call.Variables[0], f.record.Fast.Cookie, machine, mem)
	if a == nil {
		return nil
	}
	a.isOptimised = true
	at := a.site(a.header[siteWord])
	if at != nil && at.Kind == inBareLoop {
		a.stale = at.Stale
		number := f.record.siteOf(call)
		if !slices.Contains(at.Places, number) { // the thread has left the loop, but only to compute
			number = at.Caller
		}
		at = a.site(number)
	}
	identity := a.addr
	if kind == resumedCopy {
		identity = a.origin()
	}
	frames := a.frames(at, identity)
	for i := range frames {
		frames[i].Resumes = f.lineAddresses
	}
	return frames
}

func (f *function) quietFrames(call symbols.Call, mem types.Memory) []engine.Frame {
	if !f.record.Fast.QuietReads { // the caller's record may still be at an earlier line
		return nil
	}
	a := &activation{record: f.record, mem: mem, isOptimised: true}
	frames := a.frames(a.site(f.record.siteOf(call)), 0)
	for i := range frames {
		frames[i].Resumes = func() []uint64 { return nil }
	}
	return frames
}

// siteOf reads the line table, in which a function's file is its id and a line is one more than a site.
func (r *record) siteOf(call symbols.Call) int64 {
	if filepath.Base(call.File) != r.ID {
		return 0
	}
	return int64(call.Line) - 1
}

func (f *function) lineAddresses() []uint64 { return addresses([]*function{f}, marker.isLine) }
