package e2e

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/dapio"
)

// watch replaces the data breakpoints. Each is a row, then any " if CONDITION".
func (s *scenario) watch(args []string) error {
	wanted := []dap.DataBreakpoint{}
	for _, arg := range args {
		path, condition, _ := strings.Cut(arg, " if ")
		row, parent, err := s.find(path)
		var info dap.DataBreakpointInfoResponseBody
		if err == nil {
			err = s.Call("dataBreakpointInfo", dap.DataBreakpointInfoArguments{VariablesReference: parent.VariablesReference, Name: row.Name}, &info)
		}
		id, ok := info.DataId.(string)
		if !ok {
			return errors.Join(err, errors.New(info.Description))
		}
		wanted = append(wanted, dap.DataBreakpoint{DataId: id, AccessType: "write", Condition: condition})
	}
	var set dapio.Breakpoints
	err := s.Call("setDataBreakpoints", dap.SetDataBreakpointsArguments{Breakpoints: wanted}, &set)
	s.remember(args, set.Breakpoints)
	return err
}

// addressOf sets $ADDRESS to a row's memory reference.
func (s *scenario) addressOf(args []string) error {
	row, _, err := s.find(args[0])
	s.script.Setenv("ADDRESS", row.MemoryReference)
	return err
}

// disassembly lists so many instructions on each side of the current one, which has a star. A further word, "lines", adds those.
func (s *scenario) disassembly(args []string) error {
	around, _ := strconv.Atoi(args[0])
	var body dap.DisassembleResponseBody
	pc := s.frames[0].InstructionPointerReference
	if err := s.Call("disassemble", dap.DisassembleArguments{MemoryReference: pc, InstructionOffset: -around, InstructionCount: 2*around + 1}, &body); err != nil {
		return err
	}
	for _, instruction := range body.Instructions {
		mark := " "
		if instruction.Address == pc {
			mark = "*"
		}
		where := ""
		if instruction.Location != nil && slices.Contains(args, "lines") {
			where = fmt.Sprintf(" at %s:%d", instruction.Location.Name, instruction.Line)
		}
		_, _ = fmt.Fprintf(s.script.Stdout(), "%s %s%s\n", mark, instruction.Instruction, where)
	}
	current := slices.IndexFunc(body.Instructions, func(i dap.DisassembledInstruction) bool { return i.Address == pc })
	return same(fmt.Sprint(current, " of ", len(body.Instructions)), fmt.Sprint(around, " of ", 2*around+1))
}

// stepInstruction takes the request.
func (s *scenario) stepInstruction(args []string) error {
	s.frames = nil
	if err := s.Call(args[0], dap.NextArguments{ThreadId: s.stop.ThreadId, Granularity: "instruction"}, nil); err != nil {
		return err
	}
	return s.settle()
}
