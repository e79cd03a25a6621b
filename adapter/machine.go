package adapter

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/types"
)

func machineFamily() family {
	return family{
		map[string]command{
			"readMemory":  handler(frozen, readMemory),
			"writeMemory": handler(frozen, writeMemory),
			"disassemble": handler(frozen, disassemble),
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

// memoryReference is "" for the address 0.
func memoryReference(addr uint64) string {
	if addr == 0 {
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

func readMemory(r *request, arguments dap.ReadMemoryArguments) (any, error) {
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
			if (r.stop.Machine.Memory().ReadMemory(data[at:end], addr+uint64(at)) == nil) != readable {
				break
			}
			at = end
		}
		return at
	}
	end := run(0, true)
	r.memory.note(r.stop, arguments.MemoryReference, arguments.Offset, arguments.Count)
	return dap.ReadMemoryResponseBody{Address: addressText(addr), Data: base64.StdEncoding.EncodeToString(data[:end]), UnreadableBytes: run(end, false) - end}, nil
}

// writeMemory writes all or nothing.
func writeMemory(r *request, arguments dap.WriteMemoryArguments) (any, error) {
	addr, err := addressOf(arguments.MemoryReference, arguments.Offset)
	if err != nil {
		return nil, err
	}
	data, err := base64.StdEncoding.DecodeString(arguments.Data)
	if err != nil {
		return nil, errors.New("the data is not base64")
	}
	if err := r.stop.Machine.Memory().ReadMemory(make([]byte, len(data)), addr); err != nil {
		return nil, err
	}
	err = types.Place{Memory: r.stop.Machine.Memory(), Addr: addr}.Write(data)
	r.memory.note(r.stop, arguments.MemoryReference, arguments.Offset, len(data))
	return dap.WriteMemoryResponseBody{BytesWritten: len(data)}, err
}

func disassemble(r *request, arguments dap.DisassembleArguments) (any, error) {
	addr, err := addressOf(arguments.MemoryReference, arguments.Offset)
	if err != nil {
		return nil, err
	}
	count, offset := arguments.InstructionCount, arguments.InstructionOffset
	if count < 0 || count > mostInstructions || offset < -mostInstructions || offset > mostInstructions {
		return nil, fmt.Errorf("instructionCount and instructionOffset are limited to %d, and the count cannot be negative", mostInstructions)
	}
	instructions := []dap.DisassembledInstruction{}
	for _, found := range r.stop.Machine.Disassemble(addr, offset, count) {
		described := dap.DisassembledInstruction{
			Address: addressText(found.Addr), InstructionBytes: fmt.Sprintf("% x", found.Bytes), Instruction: found.Text, Symbol: found.Symbol,
		}
		if found.File != "" {
			described.Location, described.Line = r.sources.describe(found.File), r.client.lineToClient(found.Line)
		}
		instructions = append(instructions, described)
	}
	return map[string]any{"instructions": instructions}, nil
}
