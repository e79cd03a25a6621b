package adapter

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
)

func machineFamily() family {
	return family{
		map[string]command{
			"readMemory":  handler(halted, (*session).readMemory),
			"writeMemory": handler(halted, (*session).writeMemory),
			"disassemble": handler(halted, (*session).disassemble),
		},
		func(c *dap.Capabilities) {
			c.SupportsReadMemoryRequest, c.SupportsWriteMemoryRequest, c.SupportsDisassembleRequest = true, true, true
		},
	}
}

const (
	mostBytes        = 8 << 20
	mostInstructions = types.MaxPage
	pageSize         = 4096
)

func addressText(addr uint64) string { return fmt.Sprintf("%#x", addr) }

// memoryReference is where an array's first element lies, or a pointer's target. It reads nothing.
func memoryReference(value types.Value) string {
	var mem types.Memory
	var addr uint64
	switch value := value.(type) {
	case c.Pointing:
		mem, addr = value.Pointer().Memory, value.Pointer().Addr
	case interface{ Origin() types.Place }:
		mem, addr = value.Origin().Memory, value.Origin().Addr
	}
	// What an expression has computed lies in memory that cannot be written.
	if _, isProgram := mem.(types.Writer); !isProgram || addr < pageSize {
		return ""
	}
	return addressText(addr)
}

func addressOf(reference string, offset int) (uint64, error) {
	addr, err := strconv.ParseUint(reference, 0, 64)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not an address", reference)
	}
	return addr + uint64(offset), nil
}

func (s *session) readMemory(arguments dap.ReadMemoryArguments) (any, error) {
	addr, err := addressOf(arguments.MemoryReference, arguments.Offset)
	if err != nil {
		return nil, err
	}
	if arguments.Count < 0 || arguments.Count > mostBytes {
		return nil, fmt.Errorf("count must be from 0 to %d", mostBytes)
	}
	data := make([]byte, arguments.Count)
	// run gives the end of the pages, from an offset on, that can be read or that cannot.
	run := func(at int, readable bool) int {
		for at < len(data) {
			end := min(at+pageSize-int((addr+uint64(at))%pageSize), len(data))
			if (s.engine.Memory().ReadMemory(data[at:end], addr+uint64(at)) == nil) != readable {
				break
			}
			at = end
		}
		return at
	}
	end := run(0, true)
	return dap.ReadMemoryResponseBody{Address: addressText(addr), Data: base64.StdEncoding.EncodeToString(data[:end]), UnreadableBytes: run(end, false) - end}, nil
}

// writeMemory writes all or nothing.
func (s *session) writeMemory(arguments dap.WriteMemoryArguments) (any, error) {
	addr, err := addressOf(arguments.MemoryReference, arguments.Offset)
	if err != nil {
		return nil, err
	}
	data, err := base64.StdEncoding.DecodeString(arguments.Data)
	if err != nil {
		return nil, errors.New("the data is not base64")
	}
	if err := s.engine.Memory().ReadMemory(make([]byte, len(data)), addr); err != nil {
		return nil, err
	}
	return dap.WriteMemoryResponseBody{BytesWritten: len(data)}, types.Place{Memory: s.engine.Memory(), Addr: addr}.Write(data)
}

func (s *session) disassemble(arguments dap.DisassembleArguments) (any, error) {
	addr, err := addressOf(arguments.MemoryReference, arguments.Offset)
	if err != nil {
		return nil, err
	}
	count, offset := arguments.InstructionCount, arguments.InstructionOffset
	if count < 0 || count > mostInstructions || offset < -mostInstructions || offset > mostInstructions {
		return nil, fmt.Errorf("instructionCount and instructionOffset are limited to %d, and the count cannot be negative", mostInstructions)
	}
	instructions := []dap.DisassembledInstruction{}
	for _, found := range s.engine.Disassemble(addr, offset, count) {
		instructions = append(instructions, dap.DisassembledInstruction{
			Address: addressText(found.Addr), InstructionBytes: fmt.Sprintf("% x", found.Bytes), Instruction: found.Text, Symbol: found.Symbol,
		})
	}
	return map[string]any{"instructions": instructions}, nil
}
