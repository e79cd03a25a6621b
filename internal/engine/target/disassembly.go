package target

import (
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/types"
)

// Disassemble implements debugger.Machine.
func (t *Target) Disassemble(addr uint64, offset, count int) []debugger.Instruction {
	var found []Instruction
	for end := addr; len(found) < -offset; end = found[0].Addr {
		found = append(t.instructionsBefore(end), found...)
	}
	first := len(found) + offset
	for len(found) < first+count {
		next := t.Decode(addr)
		found = append(found, next)
		addr = next.End()
	}
	listing := make([]debugger.Instruction, count)
	for i := range listing {
		listing[i] = found[first+i].Instruction
		if site, ok := t.locate(listing[i].Addr); ok {
			listing[i].File, listing[i].Line = site.File, site.Line
		}
	}
	return listing
}

// instructionsBefore gives at least one. Code can be read only forwards, from a known start.
func (t *Target) instructionsBefore(end uint64) []Instruction {
	var found []Instruction
	at, ok := t.startBefore(end)
	for ok && at < end {
		next := t.Decode(at)
		found = append(found, next)
		at = next.End()
	}
	if ok && at == end {
		return found
	}
	return []Instruction{unknownInstruction(end-1, "no symbol shows where these instructions begin")}
}

// startBefore finds the function that ends at an address, or runs through it.
func (t *Target) startBefore(end uint64) (uint64, bool) {
	const widestPadding, longestFunction = 64, 1 << 20
	for last := end - 1; end-last <= widestPadding; last-- {
		start, ok := t.functionStart(last)
		if ok && end-start < longestFunction {
			return start, true
		}
	}
	return 0, false
}

func unknownInstruction(addr uint64, reason string) Instruction {
	text := types.Summary(types.Unavailable{Reason: reason}, types.Style{})
	return Instruction{Instruction: debugger.Instruction{Addr: addr, Text: text}}
}

func (t *Target) functionStart(addr uint64) (uint64, bool) {
	module := t.Modules.Index().ModuleAt(addr)
	if module == nil {
		return 0, false
	}
	return module.FunctionStart(addr)
}

func (t *Target) functionBeginningAt(addr uint64) string {
	start, ok := t.functionStart(addr)
	if !ok || start != addr {
		return ""
	}
	return t.Modules.Index().ModuleAt(addr).FunctionName(addr)
}
