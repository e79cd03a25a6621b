package delve

import (
	"encoding/binary"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/backend"
)

// Delve passes every signal on without a word. So a trap stands on the handler of each signal that
// a fault raises, and a signal with no handler is given one that only sends it again.

var faultSignals = []syscall.Signal{unix.SIGSEGV, unix.SIGBUS, unix.SIGFPE, unix.SIGILL, unix.SIGABRT}

// resender is a handler, then its restorer. By the time that the signal is unblocked, its action is
// the default again.
var resender = []byte{
	0x89, 0xfe, // mov esi, edi
	0xb8, unix.SYS_GETTID, 0, 0, 0, 0x0f, 0x05, // mov eax, gettid; syscall
	0x89, 0xc7, // mov edi, eax
	0xb8, unix.SYS_TKILL, 0, 0, 0, 0x0f, 0x05, // mov eax, tkill; syscall
	0xc3,                                             // ret
	0xb8, unix.SYS_RT_SIGRETURN, 0, 0, 0, 0x0f, 0x05, // mov eax, rt_sigreturn; syscall
}

const restorerSize = 7

// savedRegisters gives each register's place in a signal's machine context, by DWARF number.
var savedRegisters = backend.Registers{13, 12, 14, 11, 9, 8, 10, 15, 0, 1, 2, 3, 4, 5, 6, 7, 16}

// readFault looks at a thread on a handler's first instruction. It gives nil for some other signal
// that shares the handler.
func (p *process) readFault(thread int) *backend.Fault {
	const machineContext, trapNumber, faultAddress, words, pageFault = 40, 20, 22, 23, 14
	registers, err := p.Registers(thread)
	signal := syscall.Signal(int32(registers[backend.RDI]))
	context := make([]byte, 8*words)
	if err != nil || !slices.Contains(faultSignals, signal) || p.ReadMemory(context, registers[backend.RDX]+machineContext) != nil {
		return nil
	}
	word := func(i uint64) uint64 { return binary.LittleEndian.Uint64(context[8*i:]) }
	for number, place := range savedRegisters {
		registers[number] = word(place)
	}
	p.faulted[thread] = &registers
	raised := slices.Contains(causes[signal], word(trapNumber))
	return &backend.Fault{Signal: signal, Sent: !raised, Addr: word(faultAddress), HasAddr: raised && word(trapNumber) == pageFault}
}

// causes gives the processor's exceptions that become each signal.
var causes = map[syscall.Signal][]uint64{unix.SIGSEGV: {4, 5, 13, 14}, unix.SIGBUS: {11, 12, 14, 17, 18}, unix.SIGFPE: {0, 16, 19}, unix.SIGILL: {6}}
