package core

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"syscall"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/procfs"
)

var order = binary.LittleEndian

// programHeaders does without debug/elf, which refuses a core that was cut short before its sections.
func programHeaders(file io.ReaderAt) ([]elf.Prog64, error) {
	var header elf.Header64
	if binary.Read(io.NewSectionReader(file, 0, 1<<10), order, &header) != nil || !bytes.HasPrefix(header.Ident[:], []byte(elf.ELFMAG)) ||
		elf.Type(header.Type) != elf.ET_CORE || elf.Machine(header.Machine) != elf.EM_X86_64 {
		return nil, errors.New("it is not an x86-64 core file. If it is compressed, unpack it, as `coredumpctl dump` does")
	}
	headers := make([]elf.Prog64, header.Phnum)
	if binary.Read(io.NewSectionReader(file, int64(header.Phoff), 1<<30), order, headers) != nil {
		return nil, errCutShort
	}
	return headers, nil
}

var errCutShort = errors.New("the core is cut short: check `ulimit -c` and the free space")

// notes is what a core says of its process.
type notes struct {
	pid      int
	threads  map[int]backend.Registers
	first    int // the thread that the signal came to
	fault    backend.Fault
	auxv     map[uint64]uint64
	mappings []mapping
}

type mapping struct {
	start, end, offset uint64
	path               string
}

// The kinds of note that debug/elf does not name.
const (
	noteAuxv   = 6
	noteSignal = 0x53494749
	noteFiles  = 0x46494c45
)

func (n *notes) read(file io.ReaderAt, header elf.Prog64) error {
	const largest = 1 << 30
	data, err := io.ReadAll(io.NewSectionReader(file, int64(header.Off), int64(min(header.Filesz, largest))))
	if err != nil || uint64(len(data)) < header.Filesz {
		return errCutShort
	}
	for len(data) >= 12 {
		padded := func(at int) int { return (int(order.Uint32(data[at:])) + 3) &^ 3 }
		start := 12 + padded(0)
		if start+padded(4) > len(data) {
			return errCutShort
		}
		if bytes.HasPrefix(data[12:], []byte("CORE")) {
			n.take(elf.NType(order.Uint32(data[8:])), data[start:][:order.Uint32(data[4:])])
		}
		data = data[start+padded(4):]
	}
	return nil
}

// savedRegisters gives each register's place in a struct user_regs_struct, by DWARF number.
var savedRegisters = backend.Registers{10, 12, 11, 5, 13, 14, 4, 19, 9, 8, 7, 6, 3, 2, 1, 0, 16}

func (n *notes) take(kind elf.NType, body []byte) {
	const statusSignal, statusThread, statusRegisters, statusSize = 12, 32, 112, 336
	const infoPID, signalCode, signalAddr, byKernel = 24, 8, 16, 0x80
	switch {
	case kind == elf.NT_PRSTATUS && len(body) >= statusSize:
		var registers backend.Registers
		for number, place := range savedRegisters {
			registers[number] = order.Uint64(body[statusRegisters+8*place:])
		}
		thread := int(order.Uint32(body[statusThread:]))
		if n.threads == nil {
			n.threads, n.first = map[int]backend.Registers{}, thread
			// A core that a debugger wrote has a signal of its own, or none.
			if signal := syscall.Signal(order.Uint16(body[statusSignal:])); signal != syscall.SIGSTOP && signal != syscall.SIGTRAP {
				n.fault.Signal = signal
			}
		}
		n.threads[thread] = registers
	case kind == elf.NT_PRPSINFO && len(body) >= infoPID+4:
		n.pid = int(order.Uint32(body[infoPID:]))
	case kind == noteSignal && len(body) >= signalAddr+8 && len(n.threads) == 1:
		code := int32(order.Uint32(body[signalCode:]))
		n.fault.Sent, n.fault.Addr = code <= 0, order.Uint64(body[signalAddr:])
		n.fault.HasAddr = code > 0 && code != byKernel && slices.Contains([]syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS}, n.fault.Signal)
	case kind == noteAuxv:
		n.auxv = procfs.ParseAuxv(body)
	case kind == noteFiles && len(body) >= 16 && order.Uint64(body) <= uint64(len(body)-16)/24:
		count, unit := order.Uint64(body), order.Uint64(body[8:])
		paths := body[16+24*count:]
		for entry := range slices.Chunk(body[16:16+24*count], 24) {
			var path []byte
			path, paths, _ = bytes.Cut(paths, []byte{0})
			n.mappings = append(n.mappings, mapping{order.Uint64(entry), order.Uint64(entry[8:]), order.Uint64(entry[16:]) * unit, string(path)})
		}
	}
}
