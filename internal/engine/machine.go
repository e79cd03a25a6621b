package engine

import (
	"slices"

	"github.com/dap-numba/dap-numba/types"
)

// Memory is the stopped program's.
func (e *Engine) Memory() types.Memory { return e.memory }

func (e *Engine) functionStart(addr uint64) (uint64, bool) {
	if module := e.index.ModuleAt(addr); module != nil {
		return module.FunctionStart(addr)
	}
	return 0, false
}

func (e *Engine) functionBeginningAt(addr uint64) string {
	if start, ok := e.functionStart(addr); !ok || start != addr {
		return ""
	}
	return e.index.ModuleAt(addr).FunctionName(addr)
}

// Disassemble gives count instructions, from so many after (or before) the one at an address.
func (e *Engine) Disassemble(addr uint64, offset, count int) []Instruction {
	var found []Instruction
	for end := addr; len(found) < -offset; end = found[0].Addr {
		found = append(e.instructionsBefore(end), found...)
	}
	first := len(found) + offset
	for len(found) < first+count {
		found = append(found, e.decode(addr))
		addr = found[len(found)-1].end()
	}
	return found[first : first+count]
}

// instructionsBefore gives at least one. Code can be read only forwards, from a known start.
func (e *Engine) instructionsBefore(end uint64) (found []Instruction) {
	const widestPadding, longestFunction = 64, 1 << 20
	for last := end - 1; end-last <= widestPadding; last-- {
		if start, ok := e.functionStart(last); ok && end-start < longestFunction {
			for ; start < end; start = found[len(found)-1].end() {
				found = append(found, e.decode(start))
			}
			if start == end {
				return found
			}
			break
		}
	}
	return []Instruction{{Addr: end - 1, Text: types.Summary(types.Unavailable{Reason: "no symbol shows where these instructions begin"}, types.Style{})}}
}

// StepInstruction is Step for one instruction, or with StepOver one call. Only that thread runs,
// unless the instruction may take long.
func (e *Engine) StepInstruction(thread int, kind StepKind) error {
	registers, err := e.process.Registers(thread)
	if err != nil {
		return err
	}
	if next := e.decode(registers.PC()); next.mayTakeLong(kind) {
		e.setStep(&step{kind: StepOut, reason: ReasonStep, thread: thread, leave: next.end(), leaveSP: registers.SP()})
		return nil
	}
	if err := e.process.Step(thread); err != nil {
		return err
	}
	e.memory = types.NewCache(e.process)
	delete(e.accessed, thread)
	e.queued = slices.Insert(e.queued, 0, Stop{Thread: thread, Reason: ReasonStep})
	return nil
}
