package fake

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/procfs"
)

// Process is a running Executable. It moves only during Continue and Step.
type Process struct {
	interrupted atomic.Bool

	mu       sync.Mutex
	machine  *machine
	newImage bool
	patches  []patch
	arenas   uint64
}

var _ backend.Process = (*Process)(nil)

type patch struct {
	addr     uint64
	original []byte
}

// Launch makes a process.
func (e *Executable) Launch(args ...string) *Process {
	return &Process{machine: newMachine(e, args), newImage: true}
}

// lock gives the function that unlocks.
func (p *Process) lock() func() {
	p.mu.Lock()
	return p.mu.Unlock
}

// PID implements backend.Process.
func (p *Process) PID() int { return mainID }

// Threads implements backend.Process.
func (p *Process) Threads() (ids []int) {
	defer p.lock()()
	for _, thread := range p.machine.threads {
		ids = append(ids, thread.ID())
	}
	return ids
}

func (p *Process) thread(id int) (*Thread, error) {
	for _, thread := range p.machine.threads {
		if thread.ID() == id {
			return thread, nil
		}
	}
	return nil, fmt.Errorf("no thread %d", id)
}

// Image implements backend.Process.
func (p *Process) Image() (backend.Image, error) {
	defer p.lock()()
	main := p.machine.executable.mainModule()
	return backend.Image{Path: main.path, File: main.path, Dir: filepath.Dir(main.path), Auxv: map[uint64]uint64{procfs.AuxEntry: main.start}}, nil
}

// Continue implements backend.Process.
func (p *Process) Continue() (backend.Stop, error) {
	for {
		stop, err := p.round()
		if err != nil || stop.NewImage || stop.Interrupted || len(stop.Hits) > 0 {
			return stop, err
		}
		runtime.Gosched() // a program may spin until the test acts
	}
}

// round runs one instruction of each thread, unless there is something to report.
func (p *Process) round() (stop backend.Stop, err error) {
	defer p.lock()()
	m := p.machine
	switch {
	case m.exit != nil:
		m.endThreads()
		return stop, m.exit
	case m.nextArgs != nil:
		m.endThreads()
		p.machine, p.patches = newMachine(m.executable, m.nextArgs), nil
		return backend.Stop{NewImage: true}, nil
	case p.newImage:
		p.newImage = false
		return backend.Stop{NewImage: true}, nil
	}
	stop.Hits, m.accesses = m.accesses, nil
	for _, thread := range m.threads {
		hasAccessed := slices.ContainsFunc(stop.Hits, func(hit backend.Hit) bool { return hit.Thread == thread.ID() })
		if hasAccessed { // the processor reports that before any trap on the next instruction
			continue
		}
		if hit, ok := thread.takeHit(); ok {
			stop.Hits = append(stop.Hits, hit)
		}
	}
	stop.Interrupted = p.interrupted.Swap(false)
	if len(stop.Hits) == 0 && !stop.Interrupted {
		for _, thread := range slices.Clone(m.threads) {
			m.advance(thread)
		}
	}
	return stop, nil
}

// Step implements backend.Process.
func (p *Process) Step(id int) error {
	defer p.lock()()
	thread, err := p.thread(id)
	if err == nil {
		p.machine.advance(thread)
	}
	return err
}

// Interrupt implements backend.Process.
func (p *Process) Interrupt() { p.interrupted.Store(true) }

// Signal implements backend.Process. The main thread takes it.
func (p *Process) Signal(signal syscall.Signal) error {
	defer p.lock()()
	m := p.machine
	switch handler := m.handlers[signal]; {
	case m.exit != nil:
		return os.ErrProcessDone
	case handler == "" || signal == syscall.SIGKILL:
		m.exit = backend.KilledBy(signal)
	default:
		m.threads[0].inject(m.executable.symbol(handler))
	}
	return nil
}

// Registers implements backend.Process.
func (p *Process) Registers(id int) (backend.Registers, error) {
	defer p.lock()()
	thread, err := p.thread(id)
	if err != nil {
		return backend.Registers{}, err
	}
	return thread.Registers, nil
}

// Call implements backend.Process.
func (p *Process) Call(id int, function uint64) error {
	defer p.lock()()
	thread, err := p.thread(id)
	if err == nil {
		thread.inject(function)
	}
	return err
}

// ReadMemory implements backend.Process.
func (p *Process) ReadMemory(buf []byte, addr uint64) error {
	defer p.lock()()
	return p.machine.memory.read(buf, addr)
}

// WriteMemory implements backend.Process.
func (p *Process) WriteMemory(data []byte, addr uint64) error {
	defer p.lock()()
	return p.machine.memory.write(data, addr)
}

// Patch implements backend.Process.
func (p *Process) Patch(data []byte, addr uint64) error {
	defer p.lock()()
	original := make([]byte, len(data))
	if err := p.machine.memory.read(original, addr); err != nil {
		return err
	}
	p.patches = append(p.patches, patch{addr, original})
	return p.machine.memory.write(data, addr)
}

// AddCode implements backend.Process. All code lies within a short jump.
func (p *Process) AddCode(_ uint64, code func(at uint64) []byte) (uint64, error) {
	defer p.lock()()
	at := arenaAddr + p.arenas*moduleSize
	p.arenas++
	p.machine.memory[at] = code(at)
	return at, nil
}

// SetTrap implements backend.Process.
func (p *Process) SetTrap(addr uint64) error {
	defer p.lock()()
	if p.machine.memory.at(addr, 1) == nil {
		return fmt.Errorf("cannot set a trap at %#x", addr)
	}
	p.machine.traps[addr] = true
	return nil
}

// ClearTrap implements backend.Process.
func (p *Process) ClearTrap(addr uint64) error {
	defer p.lock()()
	delete(p.machine.traps, addr)
	return nil
}

// Traps gives their addresses in order.
func (p *Process) Traps() []uint64 {
	defer p.lock()()
	return slices.Sorted(maps.Keys(p.machine.traps))
}

// SetWatches implements backend.Process.
func (p *Process) SetWatches(watches []backend.Watch) error {
	const registers = 4
	defer p.lock()()
	var needed uint64
	for _, watch := range watches {
		needed += (watch.Addr%wordSize + watch.Size + wordSize - 1) / wordSize
	}
	if needed > registers {
		return backend.ErrTooManyWatches
	}
	p.machine.watches = slices.Clone(watches)
	return nil
}

// Detach implements backend.Process. Continue stands for the process running on by itself.
func (p *Process) Detach() (err error) {
	defer p.lock()()
	clear(p.machine.traps)
	p.machine.watches, p.machine.accesses = nil, nil
	for _, applied := range slices.Backward(p.patches) {
		err = errors.Join(err, p.machine.memory.write(applied.original, applied.addr))
	}
	p.patches = nil
	p.interrupted.Store(false)
	return err
}

// Close implements backend.Process.
func (p *Process) Close() error {
	defer p.lock()()
	if p.machine.exit == nil {
		p.machine.exit = backend.KilledBy(syscall.SIGKILL)
	}
	p.machine.endThreads()
	return nil
}
