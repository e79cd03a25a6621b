package checkedbuild

import (
	"fmt"
	"math"
	"strings"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/debugbuild"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/layer"
	"github.com/dap-numba/dap-numba/types"
)

// Scene is what a report is read with.
type Scene interface {
	// WorkItem names one of the group at hand, and WorkItemIn one of any group.
	WorkItem(item int64) string
	WorkItemIn(group, item int64) string
	// Place gives the user's line for one of the compiled text.
	Place(function, file string, line int) check.Place
	// Caller gives the host's line, with no File if that is unknown.
	Caller(layer.Caller) check.Place
}

// reading puts one report into words.
type reading struct {
	*Build
	*layer.Report
	scene   Scene
	finding check.Finding
}

// Finding describes a report.
func (b *Build) Finding(report *layer.Report, scene Scene) check.Finding {
	r := &reading{Build: b, Report: report, scene: scene, finding: check.Finding{Check: report.Check}}
	switch report.Check {
	case check.Race:
		r.race()
	case check.Bounds:
		r.bounds()
	case check.Uninitialized:
		r.uninitialized()
	case check.Barrier:
		r.barrier()
	default:
		r.arithmetic()
	}
	return r.finding
}

// sayf gives the message, whose subject is the work-item.
func (r *reading) sayf(format string, args ...any) {
	r.finding.Message = r.scene.WorkItem(r.Where.Item()) + " " + fmt.Sprintf(format, args...)
}

func (r *reading) relate(what string, place check.Place) {
	if place.File != "" {
		place.What = strings.ToUpper(what[:1]) + what[1:]
		r.finding.Related = append(r.finding.Related, place)
	}
}

func (r *reading) relateOther(what string) {
	if site := r.SiteOf(r.Other.Checkpoint()); site != nil {
		r.relate(what, r.scene.Place(site.Function.Name, site.File, site.Line))
	}
}

// accessed gives nil for memory that has no name.
func (r *reading) accessed() *object {
	if r.Object < 1 || r.Object > uint64(len(r.objects.all)) || r.objects.all[r.Object-1].Name == "" {
		return nil
	}
	return r.objects.all[r.Object-1]
}

func (r *reading) element() string {
	if r.accessed() == nil {
		return "memory"
	}
	return r.accessed().Element(r.Offset, r.Size)
}

func verbs(access layer.Access) (present, past string) {
	switch access {
	case layer.Reads, layer.Polls:
		return "reads", "read"
	case layer.LoadsAtomically:
		return "atomically reads", "atomically read"
	case layer.StoresAtomically, layer.UpdatesAtomically:
		return "atomically writes", "atomically wrote"
	}
	return "writes", "wrote"
}

func (r *reading) race() {
	does, _ := verbs(r.Access)
	_, did := verbs(r.OtherAccess)
	other := r.scene.WorkItemIn(r.OtherGroup, r.Other.Item())
	switch r.Reason {
	case layer.OtherGroup:
		r.sayf("%s %s, which %s of another group %s", does, r.element(), other, did)
		r.finding.Advice = "No barrier holds between groups: give each its own elements, use an atomic function, or split the work into two launches."
	case layer.NoFence:
		fence := "CLK_GLOBAL_MEM_FENCE"
		if object := r.accessed(); object != nil && object.space == localSpace {
			fence = "CLK_LOCAL_MEM_FENCE"
		}
		r.sayf("%s %s, which %s %s before a barrier that lacks %s", does, r.element(), other, did, fence)
		r.finding.Advice = "Add " + fence + " to the flags of the barrier between the two."
	default:
		r.sayf("%s %s, which %s %s", does, r.element(), other, did)
		r.finding.Advice = "Put a barrier between the two, give each work-item its own element, or use an atomic function."
	}
	r.relateOther(other + " " + did + " it")
}

func (r *reading) bounds() {
	does, _ := verbs(r.Access)
	object := r.accessed()
	r.finding.Advice = "Test the index before the access. Check too that the host has made the memory large enough for the launch."
	switch {
	case r.Reason == layer.InnerIndex:
		r.sayf("has the index %d for an array of %d, and so %s %s", int64(r.Operands[0]), r.Operands[1], does, r.element())
		r.finding.Advice = "Keep each index below the length of its own row or member."
	case object == nil:
		r.sayf("%s outside a temporary value", does)
	case object.Stride() == 0 || r.Before > 0:
		r.sayf("%s %d bytes at the offset %d from %s, which has the bytes from %d to %d", does, r.Size, r.Offset, object.Name, -int64(r.Before), r.After)
	case r.Size > object.Stride():
		r.sayf("%s %d elements from %s, but %s", does, r.Size/object.Stride(), r.element(), length(object, r.After))
	default:
		r.sayf("%s %s, but %s", does, r.element(), length(object, r.After))
	}
}

func length(object *object, size uint64) string {
	switch stride := object.Stride(); {
	case size%stride != 0:
		return fmt.Sprintf("%s has %d bytes, and an element takes %d", object.Name, size, stride)
	case size == stride:
		return object.Name + " has 1 element"
	}
	return fmt.Sprintf("%s has %d elements", object.Name, size/object.Stride())
}

func (r *reading) uninitialized() {
	source := "a variable that was never set"
	var origin debugbuild.Contents
	if at := r.Origin - unset - 1; at < uint64(len(r.objects.origins)) {
		origin = r.objects.origins[at]
		source = unsetPart(origin, r.Operands[0] != 0, int64(r.Operands[1]))
	}
	switch r.Reason {
	case layer.Accumulates:
		r.sayf("updates %s", source)
	case layer.Decides:
		r.sayf("branches on a value from %s", source)
	case layer.Addresses:
		r.sayf("makes an address from %s", source)
	default:
		r.sayf("writes %s with a value from %s", r.element(), source)
	}
	if here, first := r.SiteOf(r.Where.Checkpoint()), r.SiteOf(r.Other.Checkpoint()); here != nil && first != nil && here.Line != first.Line {
		r.relateOther("it was first computed with")
	}
	r.finding.Advice = "Give it a value before its first use: private and __local memory do not start as zeros."
	switch made := r.scene.Caller(r.Made); {
	case r.Made != layer.Caller{}:
		r.relate("the buffer was made", made)
		r.finding.Advice = "Fill the buffer from the host, or write this element in a kernel, before it is read."
	case origin.Variable != nil:
		r.relate("it is declared", r.scene.Place(origin.DeclaredAt()))
	}
}

func unsetPart(origin debugbuild.Contents, isElementKnown bool, offset int64) string {
	switch {
	case isElementKnown:
		return origin.Element(offset, 0) + ", which was never set"
	case origin.IsPointee || origin.IsArray:
		return "an element of " + origin.Name + " that was never set"
	}
	return origin.Name + ", which was never set"
}

func (r *reading) barrier() {
	other := r.scene.WorkItem(r.Other.Item())
	switch r.Reason {
	case layer.Awaited:
		r.sayf("waits at a barrier that %s does not come to", other)
		r.relateOther(other + " goes another way")
	case layer.Headed:
		r.sayf("is headed for a barrier that %s does not come to", other)
		r.relateOther(other + " goes another way")
	case layer.Absent:
		r.sayf("waits at a barrier that only %d of its group come to", r.Operands[0])
	default:
		r.sayf("comes to another barrier than %s", other)
		r.relateOther(other + " waits")
	}
	r.finding.Advice = "All of a group must reach the same barrier: move it out of the branch or the loop, and put the test around the work."
}

func (r *reading) arithmetic() {
	var what sum
	if r.SiteOf(r.Where.Checkpoint()) != nil {
		what = r.checkpoints[r.Where.Checkpoint()-1].sum
	}
	var operands []string
	for _, word := range r.Operands[:what.operands] {
		if r.Check == check.Overflow {
			operands = append(operands, fmt.Sprint(int64(word)))
		} else {
			operands = append(operands, types.NewFloat(fmt.Sprint("float", max(what.bits, 32)), math.Float64frombits(word)).String())
		}
	}
	switch spelled := what.spell(operands); r.Check {
	case check.Overflow:
		r.sayf("computes %s, which does not fit in %d bits", spelled, what.bits)
		r.finding.Advice = "Cast an operand to a wider type first, or use an unsigned type if it is meant to wrap."
	case check.NaN:
		r.sayf("makes a NaN from %s", spelled)
		r.finding.Advice = "Test the operands before the operation, or clamp them to where it is defined."
	default:
		r.sayf("makes an infinity from %s", spelled)
		r.finding.Advice = "Guard the divisor, or scale the values so that the result stays in range."
	}
}

func (s sum) spell(operands []string) string {
	switch isSign := len(s.operator) == 1; {
	case isSign:
		return strings.Join(operands, " "+s.operator+" ")
	case strings.HasPrefix(s.operator, "("):
		return s.operator + strings.Join(operands, "")
	case operands != nil:
		return s.operator + "(" + strings.Join(operands, ", ") + ")"
	}
	return s.operator
}
