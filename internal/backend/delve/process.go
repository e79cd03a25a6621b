// Package delve implements package backend with Delve's native process control.
//
// Delve is made for Go programs. On others it needs a number of cures, which lean on exported but
// informal parts of it, so its version is pinned and each cure has a file of its own here.
//
// Delve waits for any child, so a program can control one process at a time, and must not wait for
// other children meanwhile.
package delve

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"syscall"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/procfs"
	"github.com/dap-numba/dap-numba/internal/panics"
)

type process struct {
	group      *proc.TargetGroup
	target     *proc.Target
	pid        int
	grouped    bool // the process leads its own process group
	diesWithUs bool

	traps   map[uint64]trapOwner
	planted planted
	// standing holds the threads whose arrival at an address is known, so that a trap there must
	// not report them again.
	standing map[int]uint64
	// faulted holds the registers, at the fault, of the threads that stand in a handler.
	faulted map[int]*backend.Registers
	// justAttached makes the first Continue report the image.
	justAttached bool
	// accesses holds the watch hits that are yet to be reported.
	accesses []backend.Hit
	additions

	pause        pause
	suspension   suspension
	interception interception
	watchdog     *watchdog
	life         life
}

// additions is what we have put into the current image, apart from traps.
type additions struct {
	arenas            []arena
	patches           map[uint64]patch
	watches           []*watch
	resender, scratch uint64
	forkArea          uint64
	handlers          map[syscall.Signal]uint64
	// signalStacks holds the address of the one that we gave to each thread.
	signalStacks map[int]uint64
	// pool holds more of them, which new threads take by themselves.
	pool uint64
}

func newProcess(group *proc.TargetGroup) *process {
	pid := group.Selected.Pid()
	p := &process{
		group: group, target: group.Selected, pid: pid,
		traps: map[uint64]trapOwner{}, standing: map[int]uint64{}, faulted: map[int]*backend.Registers{},
		planted: planted{at: map[uint64]*proc.Breakpoint{}},
		pause:   pause{group: *group}, watchdog: &watchdog{pid},
	}
	// Without this, Delve rereads the link map at each stop and indexes every library.
	p.target.BinInfo().ElfDynamicSection.Addr = 0
	p.suspension = suspension{pid: pid, pause: &p.pause}
	p.interception = interception{target: p.target, suspension: &p.suspension, redelivery: redelivery{pid: pid}}
	interceptPtrace(p.target.Process, p.interception.around)
	return p
}

func (p *process) PID() int       { return p.pid }
func (p *process) Threads() []int { return procfs.Threads(p.pid) }

func (p *process) Image() (image backend.Image, err error) {
	image.File, image.Dir = fmt.Sprintf("/proc/%d/exe", p.pid), fmt.Sprintf("/proc/%d/cwd", p.pid)
	if image.Path, err = procfs.Executable(p.pid); err == nil {
		image.Auxv, err = procfs.Auxv(p.pid)
	}
	return image, err
}

func (p *process) Continue() (_ backend.Stop, err error) {
	defer panics.AsError(&err) // it runs on a goroutine of its own, and the caller can still detach
	if p.justAttached {
		p.justAttached = false
		return backend.Stop{NewImage: true}, nil
	}
	for {
		if exit := p.life.ended(); exit != nil {
			return backend.Stop{}, exit
		}
		stop, err := p.continueOnce()
		if err != nil {
			return backend.Stop{}, p.explain(err)
		}
		if stop.Interrupted || stop.NewImage || len(stop.Hits) > 0 {
			return stop, nil
		}
	}
}

func (p *process) continueOnce() (stop backend.Stop, err error) {
	if p.suspension.holdBack() {
		return backend.Stop{Interrupted: p.pause.take()}, nil
	}
	clear(p.faulted)
	hits, err := p.leaveTraps()
	if err == nil && len(hits)+len(p.accesses) == 0 {
		hits, err = p.run()
	}
	if err != nil {
		return stop, err
	}
	stop.Hits, p.accesses = p.accesses, nil
	for _, hit := range hits {
		p.standing[hit.Thread] = hit.Addr
		owner := p.traps[hit.Addr]
		if owner&ownerFault != 0 {
			hit.Fault = p.readFault(hit.Thread)
		}
		if owner&ownerCaller != 0 || hit.Fault != nil {
			stop.Hits = append(stop.Hits, hit)
		}
		if owner&ownerEntry != 0 {
			stop.NewImage = true
			if err := p.enterImage(hit.Addr); err != nil {
				return stop, err
			}
		}
	}
	stop.Interrupted = p.pause.take()
	return stop, nil
}

// run lets Delve resume every thread, and returns those that then stand at a trap.
func (p *process) run() ([]backend.Hit, error) {
	p.rememberWatched()
	for {
		p.interception.expectResume()
		err := p.pause.during(func() error { return p.watchdog.watch(p.group.Continue) })
		if err == nil {
			break
		}
		if !interruptedByWatchdog(err) {
			return nil, err
		}
		if err := p.rewindTrapped(); err != nil || len(p.accesses) > 0 {
			return nil, errors.Join(err, p.drainPauseSignal(&p.pause))
		}
	}
	p.noteAccesses(p.target.ThreadList()...)
	var hits []backend.Hit
	for _, thread := range p.target.ThreadList() {
		if state := thread.Breakpoint(); state.Breakpoint != nil {
			hits = append(hits, backend.Hit{Thread: thread.ThreadID(), Addr: state.Addr})
			state.Clear() // leaveTraps steps off it, not Delve
		}
	}
	slices.SortFunc(hits, func(a, b backend.Hit) int { return cmp.Compare(a.Thread, b.Thread) })
	return hits, p.drainPauseSignal(&p.pause)
}

func (p *process) Interrupt() { p.pause.request() }

func (p *process) Signal(signal syscall.Signal) error { return p.life.signal(p.pid, signal) }
