package engine

import (
	"fmt"
	"iter"
	"path/filepath"
	"slices"

	"github.com/dap-numba/dap-numba/internal/symbols"
)

// Stack gives a stopped thread's frames, innermost first. They are valid until the program resumes.
func (e *Engine) Stack(thread int) ([]Frame, error) {
	if _, err := e.process.Registers(thread); err != nil {
		return nil, err
	}
	frames := slices.Collect(e.frames(thread, false))
	for i := range frames {
		if frames[i].Name == "" {
			frames[i].Name = symbolName(frames[i].Machine)
		}
	}
	return e.withInterpreted(thread, frames), nil
}

// frames walks a stack as far as the caller wants. inCall treats the innermost frame as still in the
// call that has just returned to it.
func (e *Engine) frames(thread int, inCall bool) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		registers, err := e.process.Registers(thread)
		if err != nil { // the thread is being killed
			return
		}
		machines := e.index.Unwind(e.memory, registers, inCall || e.accessed[thread])
		if recording, ok := e.recording(thread); ok {
			for i, frame := range recording.Frames {
				if frame.Machine == nil {
					frame.Machine = symbols.StandIn(nil, registers.PC(), registers.SP())
				}
				if i == 0 {
					frame.PC = registers.PC()
				}
				if !yield(frame) {
					return
				}
			}
			machines = e.index.UnwindFrom(e.memory, recording.FramePointer)
		}
		for machine := range machines {
			for _, frame := range e.callsIn(machine) {
				if !yield(frame) {
					return
				}
			}
		}
	}
}

// callsIn gives at least one.
func (e *Engine) callsIn(machine *symbols.Frame) (frames []Frame) {
	if code := e.code[machine.Module]; code != nil {
		frames = code.Frames(machine, e.memory)
	}
	if len(frames) == 0 {
		frames = []Frame{{}}
	}
	for i := range frames {
		frames[i].Machine, frames[i].PC, frames[i].depth = machine, machine.PC(), len(frames)-1-i
	}
	return frames
}

func (e *Engine) topFrame(thread int) (Frame, bool) {
	for frame := range e.frames(thread, false) {
		return frame, true
	}
	return Frame{}, false
}

func symbolName(machine *symbols.Frame) string {
	address := fmt.Sprintf("%#x", machine.PC())
	if machine.Module == nil {
		return address
	}
	if name := machine.Module.FunctionName(machine.Position()); name != "" {
		return name
	}
	if machine.Module.Path == "" {
		return address
	}
	return address + " in " + filepath.Base(machine.Module.Path)
}
