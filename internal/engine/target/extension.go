package target

import (
	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/debugger/inspect"
	"github.com/dap-numba/dap-numba/types"
)

// Extender is a Runtime that can do more in a frame than read its variables from memory.
type Extender interface {
	// Extend must cost next to nothing. It gives nil to leave the frame as it is.
	Extend(Call) Extension
	// Wrote follows each change that the user makes to the stopped process's memory.
	Wrote(data []byte, addr uint64)
}

// Extension is a frame's variables and language, for the client and for breakpoints.
type Extension interface {
	debugger.Environment
	debugger.Evaluator
}

// Call is a frame of a stopped thread.
type Call struct {
	Frame
	Thread int
	// Own is nil for a frame with no Scopes.
	Own     *inspect.Frame
	Process backend.Process
	Memory  types.Memory
	// Interpreted gives any thread's InterpretedCalls.
	Interpreted func(thread int) []InterpretedCall
}

// Environment is nil for a frame with no variables.
func (t *Target) Environment(thread int, frame Frame) Extension {
	call := Call{Frame: frame, Thread: thread, Process: t.Process, Memory: t.Memory(), Interpreted: t.InterpretedCalls}
	if frame.Scopes != nil {
		call.Own = inspect.NewFrame(frame.Scopes, frame.Language)
	}
	for _, extender := range RuntimesThatAre[Extender](t.Runtimes) {
		if extension := extender.Extend(call); extension != nil {
			return extension
		}
	}
	if call.Own == nil {
		return nil
	}
	return call.Own
}

// Shown gives a frame as the user sees it.
func (t *Target) Shown(thread int, f Frame) debugger.Frame {
	return debugger.Frame{Name: f.Name, File: f.File, Line: f.Line, Library: f.Library, PC: f.PC, Environment: t.Environment(thread, f)}
}

// newMemory is for a process that has moved.
func (t *Target) newMemory() types.Memory {
	return types.NewCache(types.Guarded{Memory: t.Process, Write: func(data []byte, addr uint64) error {
		if err := t.Process.WriteMemory(data, addr); err != nil {
			return err
		}
		for _, extender := range RuntimesThatAre[Extender](t.Runtimes) {
			extender.Wrote(data, addr)
		}
		return nil
	}})
}
