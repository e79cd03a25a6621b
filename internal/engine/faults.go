package engine

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/source"
	"github.com/dap-numba/dap-numba/types"
)

// faultPlace identifies a fault, to know it again when a handler passes it on or returns to it.
type faultPlace struct {
	signal syscall.Signal
	pc, sp uint64
}

// searchedFrames is how far out a fault's handlers, and the user's code that caused it, are looked for.
const searchedFrames = 256

// faultException describes a crash, unless it has been reported already.
func (e *Engine) faultException(hit backend.Hit) *Exception {
	registers, err := e.process.Registers(hit.Thread)
	place := faultPlace{hit.Fault.Signal, registers.PC(), registers.SP()}
	if err != nil || e.isPassedOn(hit.Thread, place, registers) {
		return nil
	}
	e.faults[hit.Thread] = place
	exception := &Exception{Class: unix.SignalName(hit.Fault.Signal), Uncaught: true}
	remark := e.investigate(hit.Thread, hit.Fault)
	user := e.culprit(hit.Thread)
	recording, _ := e.recording(hit.Thread)
	exception.Message = describeFault(hit.Fault, place.sp, IsStackOverflow(hit.Fault, place.sp, recording.FramePointer), user)
	if user.Task != "" {
		exception.Message += ", in " + user.Task
	}
	if remark != "" {
		exception.Message += ". " + remark
	}
	return exception
}

// isPassedOn recognises the thread's last fault, here or under the handlers that are passing it on.
func (e *Engine) isPassedOn(thread int, place faultPlace, registers backend.Registers) bool {
	depth := 0
	for machine := range e.index.Unwind(e.memory, registers, false) {
		sp, _ := machine.Register(backend.RSP) // known in every frame
		if here := (faultPlace{place.signal, machine.PC(), sp}); here == e.faults[thread] {
			// A handler that returns makes a bad access fail again. PoCL's steps over a division instead.
			return here != place || here.signal != syscall.SIGFPE || e.code[machine.Module] == nil
		}
		if depth++; depth == searchedFrames {
			break
		}
	}
	return false
}

// culprit gives the innermost frame that has variables or a task.
func (e *Engine) culprit(thread int) Frame {
	depth := 0
	for frame := range e.frames(thread, false) {
		if frame.Scopes != nil || frame.Task != "" {
			return frame
		}
		if depth++; depth == searchedFrames {
			break
		}
	}
	return Frame{}
}

func describeFault(fault *backend.Fault, sp uint64, overflows bool, user Frame) string {
	const largestFrame = 64 << 10
	switch {
	case fault.Signal == syscall.SIGABRT:
		return "the program aborted"
	case fault.Sent:
		return "the signal was sent, or passed on by a handler"
	case fault.Signal == syscall.SIGFPE:
		return "integer division by zero or overflow"
	case fault.Signal == syscall.SIGILL:
		return "illegal instruction"
	case !fault.HasAddr:
		return "invalid or misaligned memory access"
	case fault.Signal == syscall.SIGSEGV && fault.Addr-(sp-pageSize) < largestFrame, overflows:
		return "stack overflow"
	}
	return fmt.Sprintf("invalid memory access at %#x%s", fault.Addr, neighbour(fault.Addr, user))
}

const pageSize = 4096

// IsStackOverflow reports whether a bad access lies between the stack pointer and an outer frame.
func IsStackOverflow(fault *backend.Fault, sp, outerFrame uint64) bool {
	return fault.Signal == syscall.SIGSEGV && fault.HasAddr && sp-pageSize <= fault.Addr && fault.Addr < outerFrame
}

// neighbour names the nearest array to an address, if one is near. If the line names only one, that may be far.
func neighbour(addr uint64, user Frame) string {
	const near = 1 << 20
	if user.Scopes == nil || addr < pageSize {
		return ""
	}
	text, _ := source.ReadText(user.File) // without it, no array is named on the line
	line, _ := source.LineOf(text, user.Line)
	nearest, best := "", uint64(near)
	var named []string
	for _, variable := range user.Variables() {
		start, end, ok := types.SpanOf(variable.Value)
		if !ok {
			continue
		}
		distance, phrase := uint64(0), ", inside "+variable.Name
		if int64(addr-end) >= 0 { // an address may have wrapped
			distance, phrase = addr-end, fmt.Sprintf(", %d bytes past the end of %s", addr-end, variable.Name)
		} else if int64(start-addr) > 0 {
			distance, phrase = start-addr, fmt.Sprintf(", %d bytes before the start of %s", start-addr, variable.Name)
		}
		if distance < best {
			nearest, best = phrase, distance
		}
		if slices.Contains(strings.FieldsFunc(line, isSeparator), variable.Name) {
			named = append(named, phrase)
		}
	}
	if len(named) == 1 && best > 0 {
		return named[0]
	}
	return nearest
}

func isSeparator(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
