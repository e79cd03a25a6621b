package breakpoints

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/engine/target"
)

// Faults stops the program once for each crash.
type Faults struct {
	target *target.Target
	last   map[int]faultPlace // by thread
}

// faultPlace identifies a fault, to know it again when a handler passes it on or returns to it.
type faultPlace struct {
	signal syscall.Signal
	pc, sp uint64
}

// searchedFrames is how far out a fault's handlers, and the user's code that caused it, are looked for.
const searchedFrames = 256

// NewFaults begins with none seen.
func NewFaults(t *target.Target) *Faults { return &Faults{target: t, last: map[int]faultPlace{}} }

// HasCrashed reports whether a thread has ever had a fault.
func (f *Faults) HasCrashed(thread int) bool {
	_, crashed := f.last[thread]
	return crashed
}

// At describes a hit's fault, or gives nil if it has been reported already.
func (f *Faults) At(hit backend.Hit) *debugger.Exception {
	registers, err := f.target.Process.Registers(hit.Thread)
	place := faultPlace{hit.Fault.Signal, registers.PC(), registers.SP()}
	if err != nil || f.isPassedOn(hit.Thread, place, registers) {
		return nil
	}
	f.last[hit.Thread] = place

	remark := f.target.Investigate(hit.Thread, hit.Fault) // first, since it may improve the frames
	user := f.culprit(hit.Thread)
	recording, _ := f.target.Recording(hit.Thread)
	overflows := IsStackOverflow(hit.Fault, place.sp, recording.FramePointer)
	message := describeFault(hit.Fault, place.sp, overflows, user)
	if user.Task != "" {
		message += ", in " + user.Task
	}
	if remark != "" {
		message += ". " + remark
	}
	return &debugger.Exception{Class: unix.SignalName(hit.Fault.Signal), Message: message, Uncaught: true}
}

// isPassedOn recognises the thread's last fault, here or under the handlers that are passing it on.
func (f *Faults) isPassedOn(thread int, place faultPlace, registers backend.Registers) bool {
	depth := 0
	for machine := range f.target.Modules.Index().Unwind(f.target.Memory(), registers, false) {
		sp, _ := machine.Register(backend.RSP) // known in every frame
		here := faultPlace{place.signal, machine.PC(), sp}
		if here == f.last[thread] {
			// A handler that returns makes a bad access fail again. But a runtime's may step over a division,
			// so one that fails again in the same place is a new fault.
			isNewDivision := here == place && here.signal == syscall.SIGFPE && f.target.Modules.Code(machine.Module) != nil
			return !isNewDivision
		}
		depth++
		if depth == searchedFrames {
			break
		}
	}
	return false
}

// culprit gives the innermost frame that has variables or a task.
func (f *Faults) culprit(thread int) target.Frame {
	depth := 0
	for frame := range f.target.Frames(thread) {
		if frame.Scopes != nil || frame.Task != "" {
			return frame
		}
		depth++
		if depth == searchedFrames {
			break
		}
	}
	return target.Frame{}
}
