package breakpoints

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/engine/target"
	"github.com/dap-numba/dap-numba/internal/source"
	"github.com/dap-numba/dap-numba/types"
)

func describeFault(fault *backend.Fault, sp uint64, overflows bool, user target.Frame) string {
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

// neighbour names the nearest array to an address, if one is near. If the line names only one, and nothing
// else that has parts, that may be far.
func neighbour(addr uint64, user target.Frame) string {
	const near = 1 << 20
	if user.Scopes == nil || addr < pageSize {
		return ""
	}
	text, _ := source.ReadText(user.File) // without it, no array is named on the line
	line, _ := source.LineOf(text, user.Line)
	nearest, best := "", uint64(near)
	var named []string
	hasOtherSuspect := false
	for _, variable := range user.Variables() {
		start, end, ok := types.SpanOf(variable.Value)
		isNamed := slices.Contains(strings.FieldsFunc(line, isSeparator), variable.Name)
		if !ok {
			hasOtherSuspect = hasOtherSuspect || isNamed && mayPointAnywhere(variable.Value)
			continue
		}
		distance, phrase := relate(addr, start, end, variable.Name)
		if distance < best {
			nearest, best = phrase, distance
		}
		if isNamed {
			named = append(named, phrase)
		}
	}
	if len(named) == 1 && !hasOtherSuspect && best > 0 {
		return named[0]
	}
	return nearest
}

// mayPointAnywhere recognises a container or an object, or what may be one but cannot be read.
func mayPointAnywhere(value types.Value) bool {
	switch value.(type) {
	case types.Sequence, types.Composite, types.Unavailable:
		return true
	}
	return false
}

// relate says how far an address is from an array. It may have wrapped, so differences are signed.
func relate(addr, start, end uint64, name string) (distance uint64, phrase string) {
	switch {
	case int64(addr-end) >= 0:
		return addr - end, fmt.Sprintf(", %d bytes past the end of %s", addr-end, name)
	case int64(start-addr) > 0:
		return start - addr, fmt.Sprintf(", %d bytes before the start of %s", start-addr, name)
	}
	return 0, ", inside " + name
}

func isSeparator(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
