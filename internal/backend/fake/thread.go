package fake

import (
	"encoding/binary"
	"iter"
	"slices"
	"syscall"

	"github.com/dap-numba/dap-numba/internal/backend"
)

// Thread is what a Function runs on. It is a coroutine, which rests before each instruction.
type Thread struct {
	// Registers are the program's to use, apart from the program counter and the stack pointer.
	Registers backend.Registers

	machine *machine
	id      int
	next    func() (struct{}, bool)
	stop    func()
	yield   func(struct{}) bool
	ended   bool

	// reported means that the debugger has been told of the place where it stands.
	reported bool
	fault    *backend.Fault
	injected []uint64 // functions to call before it goes on
}

// killed unwinds the Go stack of a thread that does not get to finish.
type killed struct{}

func newThread(m *machine, id int, function, argument uint64) *Thread {
	t := &Thread{machine: m, id: id}
	m.memory[t.stack()] = make([]byte, stackSize)
	t.Registers[backend.RSP] = t.stack() + stackSize - wordSize // where the return address is 0
	t.Registers[backend.RIP] = function
	t.Registers[backend.RDI] = argument
	t.next, t.stop = iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			if failure := recover(); failure != nil && failure != (killed{}) {
				panic(failure)
			}
		}()
		t.yield = yield
		t.runInjected()
		t.runBody(function)
	})
	return t
}

// stack leaves a gap below each thread's.
func (t *Thread) stack() uint64 { return stacksAddr + uint64(t.id-mainID)*2*stackSize }

// advance reports whether the thread still lives.
func (t *Thread) advance() bool {
	t.reported = false
	if _, lives := t.next(); lives {
		return true
	}
	t.end()
	return false
}

func (t *Thread) end() {
	t.stop()
	t.ended = true
	delete(t.machine.memory, t.stack())
}

// takeHit gives the trap or the fault that the thread stands at, once.
func (t *Thread) takeHit() (backend.Hit, bool) {
	pc := t.Registers.PC()
	if t.reported || t.fault == nil && !t.machine.traps[pc] || t.injected != nil {
		return backend.Hit{}, false
	}
	t.reported = true
	return backend.Hit{Thread: t.id, Addr: pc, Fault: t.fault}, true
}

func (t *Thread) inject(function uint64) { t.injected = append(t.injected, function) }

func (t *Thread) runInjected() {
	for t.injected != nil {
		functions := t.injected
		t.injected = nil
		for _, function := range functions {
			t.call(function, t.Registers.PC())
		}
	}
}

// rest ends an instruction, and returns when the next, at an address, is to run.
func (t *Thread) rest(addr uint64) {
	t.Registers[backend.RIP] = addr
	if !t.yield(struct{}{}) {
		panic(killed{})
	}
	t.runInjected()
	if t.opcode() == trapInstruction {
		t.die(backend.KilledBy(syscall.SIGTRAP))
	}
}

func (t *Thread) opcode() byte {
	var code [1]byte
	_ = t.machine.memory.read(code[:], t.Registers.PC()) // 0 is no instruction
	return code[0]
}

func (t *Thread) die(exit *backend.Exit) {
	t.machine.exit = exit
	t.restForEver()
}

func (t *Thread) restForEver() {
	for {
		t.rest(t.Registers.PC())
	}
}

func (t *Thread) runBody(function uint64) {
	body := t.machine.executable.bodyAt(function)
	if body != nil {
		body(t)
		t.Line(ReturnLine)
	} else if t.opcode() != returnInstruction { // all that added code can do
		t.signal(backend.Fault{Signal: syscall.SIGILL})
	}
}

func (t *Thread) call(function, returnAddr uint64) {
	t.store(t.Registers.SP()-wordSize, returnAddr)
	t.Registers[backend.RSP] -= wordSize
	t.rest(function)
	t.runBody(function)
	t.Registers[backend.RSP] += wordSize
	t.rest(returnAddr)
}

func (t *Thread) store(addr, value uint64) {
	word := t.word(addr)
	t.machine.noteAccess(t.id, addr, true, func() { binary.LittleEndian.PutUint64(word, value) })
}

// word faults, as often as it takes, on memory that is not there.
func (t *Thread) word(addr uint64) []byte {
	for t.machine.memory.at(addr, wordSize) == nil {
		t.signal(backend.Fault{Signal: syscall.SIGSEGV, Addr: addr, HasAddr: true})
	}
	return t.machine.memory.at(addr, wordSize)
}

var faultSignals = []syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGILL, syscall.SIGABRT}

// signal lets the debugger see a fault, and then runs the handler or ends the process.
func (t *Thread) signal(fault backend.Fault) {
	if slices.Contains(faultSignals, fault.Signal) {
		t.fault = &fault
		t.rest(t.Registers.PC())
		t.fault = nil
	}
	handler := t.machine.handlers[fault.Signal]
	if handler == "" {
		t.die(backend.KilledBy(fault.Signal))
	}
	t.call(t.machine.executable.symbol(handler), t.Registers.PC())
}

// within gives an address in the current line.
func (t *Thread) within(offset uint64) uint64 {
	pc := t.Registers.PC()
	return pc - pc%lineSize + offset
}

// ID is the thread's. The main one's is the process's.
func (t *Thread) ID() int { return t.id }

// HasEnded reports whether the thread has.
func (t *Thread) HasEnded() bool { return t.ended }
