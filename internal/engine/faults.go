package engine

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/launch"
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
	var place faultPlace
	var user Frame
	depth := 0
	for frame := range e.frames(hit.Thread, false) {
		sp, _ := frame.Machine.Register(backend.RSP) // known in every frame
		here := faultPlace{hit.Fault.Signal, frame.Machine.PC(), sp}
		if depth == 0 {
			place = here
		}
		// A handler that returns makes a bad access fail again. PoCL's steps over a division instead.
		if here == e.faults[hit.Thread] && (here != place || here.signal != syscall.SIGFPE || e.code[frame.Machine.Module] == nil) {
			return nil
		}
		if user.Scopes == nil {
			user = frame
		}
		if depth++; depth == searchedFrames {
			break
		}
	}
	e.faults[hit.Thread] = place
	exception := &Exception{Class: unix.SignalName(hit.Fault.Signal), Message: describeFault(hit.Fault, place.sp, user), Uncaught: true}
	if user.Task != "" {
		exception.Message += ", in " + user.Task
	}
	return exception
}

func describeFault(fault *backend.Fault, sp uint64, user Frame) string {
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
	case fault.Signal == syscall.SIGSEGV && fault.Addr-(sp-pageSize) < largestFrame:
		return "stack overflow"
	}
	return fmt.Sprintf("invalid memory access at %#x%s", fault.Addr, neighbour(fault.Addr, user))
}

const pageSize = 4096

// neighbour names the nearest array to an address, if one is near. If the line names only one, that may be far.
func neighbour(addr uint64, user Frame) string {
	const near = 1 << 20
	if user.Scopes == nil || addr < pageSize {
		return ""
	}
	text, _ := launch.ReadText(user.File) // without it, no array is named on the line
	line, _ := launch.LineOf(text, user.Line)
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
