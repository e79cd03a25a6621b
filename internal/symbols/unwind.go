package symbols

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"

	"github.com/go-delve/delve/pkg/dwarf/frame"
	"github.com/go-delve/delve/pkg/dwarf/op"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/types"
)

// maxFrames ends the walk of a corrupt stack.
const maxFrames = 1 << 20

// Frame is one machine call on a stack.
type Frame struct {
	Module *Module // nil in unknown code
	// CFA, the stack pointer before the call, identifies the call while it lasts. It is 0 if unknown.
	CFA uint64
	// InCall means that the frame waits for a call to return, so PC is a return address.
	InCall bool

	registers backend.Registers
	known     [backend.RegisterCount]bool
	index     *Index
	mem       types.Memory
	caller    *Frame // not yet placed
}

// PC is the address of the frame's next instruction.
func (f *Frame) PC() uint64 { return f.registers.PC() }

// Position is an address within the instruction that the frame is executing.
func (f *Frame) Position() uint64 {
	if f.InCall {
		return f.PC() - 1
	}
	return f.PC()
}

// Register gives a register's value in this frame, if the callees have kept it.
func (f *Frame) Register(number uint64) (uint64, bool) {
	if number >= backend.RegisterCount {
		return 0, false
	}
	return f.registers[number], f.known[number]
}

// Unwind walks a stack from its innermost frame. It ends where the call frame information does:
// a guess might show callers that are not there.
func (x *Index) Unwind(mem types.Memory, registers backend.Registers, inCall bool) iter.Seq[*Frame] {
	return func(yield func(*Frame) bool) {
		innermost := &Frame{registers: registers, InCall: inCall}
		for i := range innermost.known {
			innermost.known[i] = true
		}
		x.place(mem, innermost).walk(yield)
	}
}

// UnwindFrom walks the callers of a function that keeps a frame pointer.
func (x *Index) UnwindFrom(mem types.Memory, framePointer uint64) iter.Seq[*Frame] {
	return func(yield func(*Frame) bool) {
		saved, err := types.ReadWords(mem, framePointer, 2)
		if err != nil {
			return
		}
		caller := &Frame{InCall: true}
		caller.set(fpRegister, uint64(saved[0]))
		caller.set(pcRegister, uint64(saved[1]))
		caller.set(spRegister, framePointer+16)
		x.place(mem, caller).walk(yield)
	}
}

func (f *Frame) walk(yield func(*Frame) bool) {
	for count := 0; f != nil && count < maxFrames && yield(f); count++ {
		f = f.Caller()
	}
}

func (f *Frame) set(register int, value uint64) {
	f.registers[register], f.known[register] = value, true
}

// StandIn is the frame of a call that has none of its own. It has no callers. Of the calls on a stack, the inner has the lower CFA.
func StandIn(module *Module, pc, cfa uint64) *Frame {
	f := &Frame{Module: module, CFA: cfa}
	f.set(pcRegister, pc)
	f.set(spRegister, cfa)
	return f
}

// Caller gives the next frame out, or nil.
func (f *Frame) Caller() *Frame { return f.index.place(f.mem, f.caller) }

// place finds a frame's module, its CFA and its caller's registers.
func (x *Index) place(mem types.Memory, f *Frame) *Frame {
	if f == nil || f.index != nil {
		return f
	}
	f.index, f.mem = x, mem
	if f.Module = x.ModuleAt(f.Position()); f.Module != nil {
		if rule := f.Module.ruleAt(mem, f.Position()); rule != nil {
			f.caller = f.applyRule(mem, rule)
		}
	}
	return f
}

// applyRule sets the frame's CFA and gives its caller, or nil.
func (f *Frame) applyRule(mem types.Memory, rule *frameRule) *Frame {
	if rule.cfa.Rule == frame.RuleExpression {
		f.CFA, _ = f.computeAddress(mem, rule.cfa.Expression)
	} else if base, ok := f.Register(rule.cfa.Reg); ok {
		f.CFA = base + uint64(rule.cfa.Offset)
	}
	if f.CFA == 0 || !rule.signal && f.CFA <= f.registers.SP() {
		return nil
	}
	caller := &Frame{InCall: !rule.signal}
	for _, number := range calleeSaved {
		caller.registers[number], caller.known[number] = f.registers[number], f.known[number]
	}
	caller.registers[spRegister], caller.known[spRegister] = f.CFA, true
	for number, saved := range rule.registers {
		// Delve reports a restored register as undefined, so that rule leaves the default.
		if number < backend.RegisterCount && saved.Rule != frame.RuleUndefined {
			value, err := f.savedValue(mem, number, saved)
			caller.registers[number], caller.known[number] = value, err == nil
		}
	}
	if !caller.known[pcRegister] || caller.PC() == 0 {
		return nil
	}
	return caller
}

var errRegisterLost = errors.New("its register has no known value here")

func (f *Frame) savedValue(mem types.Memory, number uint64, saved frame.DWRule) (uint64, error) {
	switch saved.Rule {
	case frame.RuleOffset:
		return types.ReadUint(mem, f.CFA+uint64(saved.Offset), 8)
	case frame.RuleValOffset:
		return f.CFA + uint64(saved.Offset), nil
	case frame.RuleExpression:
		addr, err := f.computeAddress(mem, saved.Expression)
		if err != nil {
			return 0, err
		}
		return types.ReadUint(mem, addr, 8)
	case frame.RuleValExpression:
		return f.computeAddress(mem, saved.Expression)
	case frame.RuleRegister:
		number = saved.Reg
	case frame.RuleSameVal:
	default:
		return 0, errRegisterLost
	}
	if value, ok := f.Register(number); ok {
		return value, nil
	}
	return 0, errRegisterLost
}

func (f *Frame) computeAddress(mem types.Memory, program []byte) (uint64, error) {
	addr, _, err := f.execute(mem, program, 0)
	return addr, err
}

// execute runs a DWARF expression in the frame.
func (f *Frame) execute(mem types.Memory, program []byte, frameBase uint64) (addr uint64, pieces []op.Piece, err error) {
	defer func() {
		if failure := recover(); failure != nil { // Delve's interpreter panics on malformed input
			err = fmt.Errorf("malformed DWARF expression: %v", failure)
		}
	}()
	values := make([]*op.DwarfRegister, backend.RegisterCount)
	for number, known := range f.known {
		if known {
			values[number] = op.DwarfRegisterFromUint64(f.registers[number])
		}
	}
	registers := op.NewDwarfRegisters(f.Module.bias, values, binary.LittleEndian, pcRegister, spRegister, 0, 0)
	registers.CFA, registers.FrameBase = int64(f.CFA), int64(frameBase)
	result, pieces, err := op.ExecuteStackProgram(*registers, program, 8, func(buf []byte, addr uint64) (int, error) {
		return len(buf), mem.ReadMemory(buf, addr)
	})
	return uint64(result), pieces, err
}
