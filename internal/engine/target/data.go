package target

import (
	"errors"
	"slices"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/types"
)

var _ debugger.Machine = (*Target)(nil)

// Locate implements debugger.Machine.
func (t *Target) Locate(name string, value types.Value) (*debugger.Datum, error) {
	stored, ok := value.(types.Stored)
	if !ok {
		return nil, errors.New("only a single element or field can be watched")
	}
	typ, place := stored.Location()
	_, isPrograms := place.Memory.(types.Writer)
	if !isPrograms || t.Process.ReadMemory(make([]byte, 1), place.Addr) != nil {
		return nil, errors.New("it is computed, not stored")
	}
	if slices.ContainsFunc(t.Process.Threads(), func(thread int) bool { return t.isLocalTo(thread, place.Addr) }) {
		return nil, errors.New("a local variable cannot be watched, since its place is reused: use a condition")
	}
	return &debugger.Datum{Name: name, Type: typ, Addr: place.Addr}, nil
}

func (t *Target) isLocalTo(thread int, addr uint64) bool {
	const redZone = 128
	for frame := range t.Frames(thread) {
		sp, _ := frame.Machine.Register(backend.RSP) // known in every frame
		if sp-redZone <= addr && addr < frame.Machine.CFA {
			return true
		}
	}
	recording, _ := t.Recording(thread)
	return recording.Variables.Contains(addr)
}
