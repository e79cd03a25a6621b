package opencl

import (
	"errors"
	"regexp"
	"strings"

	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/native"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
)

// localID is a work-item's place in its group: x, y, z.
type localID [3]int64

// workItemLoops is the function in which PoCL loops over a group's work-items.
type workItemLoops struct {
	function *symbols.Function
	size     localID
	counters *loopCounters // found at the first stop
}

var (
	errBetweenItems = errors.New("the kernel is between two work-items")
	errUnknownItem  = errors.New("the current work-item cannot be identified")
)

func (l *workItemLoops) current(machine *symbols.Frame, mem types.Memory) (item localID, err error) {
	if l.size == (localID{1, 1, 1}) {
		return item, nil
	}
	if l.counters == nil {
		extent := l.function.Ranges[0]
		code := make([]byte, extent.End-extent.Start)
		if err := mem.ReadMemory(code, extent.Start); err != nil {
			return item, err
		}
		l.counters = findCounters(code, extent.Start, l.size)
	}
	if !l.counters.found {
		return item, errUnknownItem
	}
	if machine.Position() < l.counters.ready {
		return item, errBetweenItems
	}
	for axis, slot := range l.counters.slots {
		id, err := slot.read(machine, mem)
		if err != nil {
			return item, err
		}
		if id >= uint64(l.size[axis]) {
			return item, errBetweenItems
		}
		item[axis] = int64(id)
	}
	return item, nil
}

// selectWorkItem narrows a variable to one work-item. Unless the group has only one, PoCL makes each
// variable of type T a T[z][y][x].
func (k *kernel) selectWorkItem(local *native.Local, item localID, unknown error) {
	if errors.Is(local.Err, symbols.ErrNoLocation) {
		local.Err = errors.New("PoCL does not record where it is")
	}
	declaration, _ := launch.LineOf(k.source.text, local.Line)
	if at := regexp.MustCompile(`\b` + regexp.QuoteMeta(local.Name) + `\b`).FindStringIndex(declaration); at != nil {
		local.Column = at[0] // PoCL reverses the parameters
	}
	size := k.loops.size
	if size == (localID{1, 1, 1}) {
		return
	}
	own, index := local.Type, int64(0)
	for axis := 2; axis >= 0; axis-- {
		array, ok := own.(c.Array)
		if !ok || array.Length != size[axis] {
			if local.Err == nil {
				local.Err = errUnknownItem
			}
			return
		}
		own, index = array.Element, index*size[axis]+item[axis]
	}
	local.Type = own
	switch {
	case local.Err != nil:
	case unknown != nil:
		local.Err = unknown
	case isAggregate(own) && strings.Contains(declaration, "aligned"):
		local.Err = errors.New("PoCL pads an aligned variable without recording by how much")
	default:
		local.Location.Addr += uint64(index) * storedSize(own)
	}
}

func isAggregate(t types.Type) bool {
	switch t.(type) {
	case c.Array, c.Struct:
		return true
	}
	return false
}

// storedSize is the room that each work-item's copy takes. PoCL pads it to the variable's alignment,
// which the debug information does not show, and the ABI aligns large arrays to 16 bytes.
func storedSize(t types.Type) uint64 {
	const alignment = 16
	if _, isArray := t.(c.Array); isArray && t.Size() >= alignment {
		return (t.Size() + alignment - 1) / alignment * alignment
	}
	return t.Size()
}
