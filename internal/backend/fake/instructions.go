package fake

import (
	"encoding/binary"
	"slices"
	"syscall"

	"github.com/dap-numba/dap-numba/internal/backend"
)

// This is what a Function can do. Line, Idle and the calls each begin an instruction. The rest are part of one.

// Line goes to the first instruction of a line of the current function, counted from 1.
func (t *Thread) Line(line int) {
	pc := t.Registers.PC()
	t.rest(pc - pc%functionSize + uint64(line)*lineSize)
}

// Idle runs an instruction in the middle of the current line.
func (t *Thread) Idle() { t.rest(t.within(lineSize / 4)) }

// Call returns to the middle of the current line.
func (t *Thread) Call(function string) { t.CallAt(t.machine.executable.symbol(function)) }

// CallAt is Call through a pointer.
func (t *Thread) CallAt(addr uint64) { t.call(addr, t.within(lineSize/2)) }

// Get reads a global.
func (t *Thread) Get(global string) (value uint64) {
	addr := t.machine.executable.symbol(global)
	word := t.word(addr)
	t.machine.noteAccess(t.id, addr, false, func() { value = binary.LittleEndian.Uint64(word) })
	return value
}

// Set writes a global.
func (t *Thread) Set(global string, value uint64) {
	t.Store(t.machine.executable.symbol(global), value)
}

// Store writes a word anywhere.
func (t *Thread) Store(addr, value uint64) { t.store(addr, value) }

// Start makes a thread, whose RDI is the argument.
func (t *Thread) Start(function string, argument uint64) *Thread {
	return t.machine.spawn(function, argument)
}

// Join idles until some threads have ended.
func (t *Thread) Join(threads ...*Thread) {
	for _, other := range threads {
		for !other.HasEnded() {
			t.Idle()
		}
	}
}

// Load maps a library, and announces it.
func (t *Thread) Load(name string) {
	library := t.machine.executable.library(name)
	t.machine.memory[library.start] = library.text()
	t.announce(append(t.machine.loaded, library))
}

// Unload is the reverse.
func (t *Thread) Unload(name string) {
	library := t.machine.executable.library(name)
	delete(t.machine.memory, library.start)
	t.announce(slices.DeleteFunc(t.machine.loaded, func(other module) bool { return other == library }))
}

func (t *Thread) announce(loaded []module) {
	t.machine.loaded = loaded
	t.machine.relink()
	t.Call(loaderHook)
}

// Args are the process's arguments.
func (t *Thread) Args() []string { return t.machine.args }

// Handle names the function that handles a signal, or with "" none.
func (t *Thread) Handle(signal syscall.Signal, function string) {
	t.machine.handlers[signal] = function
}

// Raise sends the thread a signal.
func (t *Thread) Raise(signal syscall.Signal) { t.signal(backend.Fault{Signal: signal, Sent: true}) }

// Exit ends the process.
func (t *Thread) Exit(code int) { t.die(&backend.Exit{Code: code}) }

// Exec starts the program again, with at least one argument.
func (t *Thread) Exec(args ...string) {
	t.machine.nextArgs = args
	t.restForEver()
}
