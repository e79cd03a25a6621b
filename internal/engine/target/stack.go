package target

import (
	"cmp"
	"fmt"
	"iter"
	"path/filepath"
	"slices"

	"github.com/dap-numba/dap-numba/internal/symbols"
)

// Stack gives a stopped thread's frames as a traceback would, innermost first.
func (t *Target) Stack(thread int) ([]Frame, error) {
	if _, err := t.Process.Registers(thread); err != nil {
		return nil, err
	}
	frames := slices.Collect(t.Frames(thread))
	for i := range frames {
		if frames[i].Name == "" {
			frames[i].Name, frames[i].Library = t.nameOf(frames[i].Machine)
		}
	}
	return withInterpreted(frames, t.InterpretedCalls(thread)), nil
}

// Frames walks a thread's compiled calls, as far as the caller wants.
func (t *Target) Frames(thread int) iter.Seq[Frame] { return t.walk(thread, t.isInCall(thread)) }

// FramesAfterReturn treats the innermost frame as still in the call that has just returned to it.
func (t *Target) FramesAfterReturn(thread int) iter.Seq[Frame] { return t.walk(thread, true) }

// Top gives a thread's innermost frame.
func (t *Target) Top(thread int) (Frame, bool) {
	for frame := range t.Frames(thread) {
		return frame, true
	}
	return Frame{}, false
}

func (t *Target) walk(thread int, inCall bool) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		registers, err := t.Process.Registers(thread)
		if err != nil { // the thread is being killed
			return
		}
		index := t.Modules.Index()
		machines := index.Unwind(t.Memory(), registers, inCall)
		if recording, ok := t.Recording(thread); ok {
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
			machines = index.UnwindFrom(t.Memory(), recording.FramePointer)
		}
		for machine := range machines {
			for _, frame := range t.callsIn(machine) {
				if !yield(frame) {
					return
				}
			}
		}
	}
}

// callsIn gives at least one.
func (t *Target) callsIn(machine *symbols.Frame) (frames []Frame) {
	if code := t.Modules.Code(machine.Module); code != nil {
		frames = code.Frames(machine, t.Memory())
	}
	if len(frames) == 0 {
		frames = []Frame{{}}
	}
	for i := range frames {
		frames[i].Machine = machine
		frames[i].PC = machine.PC()
		frames[i].Call = cmp.Or(frames[i].Call, machine.CFA)
		frames[i].Depth = len(frames) - 1 - i
	}
	return frames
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
