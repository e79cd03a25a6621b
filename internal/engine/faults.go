package engine

import (
	"fmt"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/backend"
)

// faultException describes a fault in code that a runtime has claimed. Any other is left to its
// handler: it may be one handler passing the signal to the next, or a library's own business.
func (e *Engine) faultException(hit backend.Hit) *Exception {
	for frame := range e.frames(hit.Thread, false) {
		if e.code[frame.Machine.Module] == nil {
			return nil
		}
		if frame.File == "" {
			continue
		}
		// A handler that returns makes a bad access fail again. PoCL's steps over a division instead.
		place := faultPlace{hit.Thread, frame.Machine.PC(), frame.Task}
		if place == e.lastFault && hit.Fault.Signal != syscall.SIGFPE {
			return nil
		}
		e.lastFault = place
		exception := &Exception{Class: unix.SignalName(hit.Fault.Signal), Message: describeFault(hit.Fault), Uncaught: true}
		if frame.Task != "" {
			exception.Message += ", in " + frame.Task
		}
		return exception
	}
	return nil
}

type faultPlace struct {
	thread int
	pc     uint64
	task   string
}

func describeFault(fault *backend.Fault) string {
	switch {
	case fault.Signal == syscall.SIGFPE:
		return "integer division by zero or overflow"
	case fault.Signal == syscall.SIGILL:
		return "illegal instruction"
	case fault.HasAddr:
		return fmt.Sprintf("invalid memory access at %#x", fault.Addr)
	}
	return "invalid or misaligned memory access"
}
