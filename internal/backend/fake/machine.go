package fake

import (
	"slices"
	"syscall"

	"github.com/dap-numba/dap-numba/internal/backend"
)

// machine is a process's state, which its threads and the debugger both change.
type machine struct {
	executable *Executable
	args       []string
	memory     memory
	threads    []*Thread // those that live, by id
	lastID     int
	loaded     []module
	handlers   map[syscall.Signal]string

	traps    map[uint64]bool
	watches  []backend.Watch
	accesses []backend.Hit // yet to be reported

	// nextArgs, if set, are those of an exec that is under way.
	nextArgs []string
	exit     *backend.Exit
}

// mainID is past the highest that Linux gives, so it can never be taken for a real process's.
const mainID = 1 << 24

func newMachine(executable *Executable, args []string) *machine {
	m := &machine{executable: executable, args: args, lastID: mainID - 1, handlers: map[syscall.Signal]string{}, traps: map[uint64]bool{}}
	main := executable.mainModule()
	m.memory = memory{dataAddr: make([]byte, dataSize), main.start: main.text()}
	m.relink()
	m.spawn("main", 0)
	return m
}

func (m *machine) relink() {
	_ = m.memory.write(loaderState(m.executable.symbol(loaderHook), m.loaded), loaderAddr) // it is mapped
}

func (m *machine) spawn(function string, argument uint64) *Thread {
	m.lastID++
	thread := newThread(m, m.lastID, m.executable.symbol(function), argument)
	m.threads = append(m.threads, thread)
	return thread
}

// advance runs one instruction of a thread. The process ends with its main one.
func (m *machine) advance(thread *Thread) {
	if m.exit != nil || m.nextArgs != nil || thread.advance() {
		return
	}
	m.threads = slices.DeleteFunc(m.threads, func(other *Thread) bool { return other == thread })
	if thread.ID() == mainID {
		m.exit = &backend.Exit{}
	}
}

func (m *machine) endThreads() {
	for _, thread := range m.threads {
		thread.end()
	}
	m.threads = nil
}

// noteAccess takes a word that a thread has read or written.
func (m *machine) noteAccess(thread int, addr uint64, writes bool, access func()) {
	var hits []backend.Hit
	for _, watch := range m.watches {
		overlaps := addr < watch.Addr+watch.Size && watch.Addr < addr+wordSize
		if overlaps && (writes || watch.Reads) {
			hits = append(hits, backend.Hit{Thread: thread, Addr: watch.Addr, Access: true, Before: string(m.memory.at(watch.Addr, int(watch.Size)))})
		}
	}
	access()
	for _, hit := range hits {
		hit.After = string(m.memory.at(hit.Addr, len(hit.Before)))
		m.accesses = append(m.accesses, hit)
	}
}
