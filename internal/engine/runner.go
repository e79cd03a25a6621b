package engine

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"syscall"
	"time"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/panics"
)

// runner takes the program from one stop to the next, on a goroutine that lasts as long as that. It holds
// the lock except while the process runs, and during a condition's scan or a runtime's long work.
type runner struct {
	*parts
	owner    debugger.Debugger // for the host to know us by
	examiner *examiner
	pauser   *pauser
	threads  *threadList
	queue    queue

	background *background

	state       debugger.State
	shown       debugger.Event
	terminating bool
	released    bool
	// planted, if set, is to be called once the traps are next in place.
	planted func()

	// interruptConditions ends the context of the current run.
	interruptConditions context.CancelFunc
	// isWaiting is true from before a call of the process's Continue until the lock is back. continuing
	// counts only the call itself, so it can be waited for with the lock held.
	isWaiting  bool
	continuing sync.WaitGroup
}

func newRunner(p *parts, owner debugger.Debugger, examiner *examiner, threads *threadList) *runner {
	return &runner{
		parts:               p,
		owner:               owner,
		examiner:            examiner,
		pauser:              &pauser{parts: p},
		threads:             threads,
		background:          newBackground(p.host),
		state:               debugger.Launched,
		interruptConditions: func() {},
	}
}

func (r *runner) currentState() debugger.State { return r.state }

// currentStop is the one being shown.
func (r *runner) currentStop() debugger.Event { return r.shown }

// start is resume for the first time.
func (r *runner) start() {
	isUnderWay := r.plan.IsAttach() && !r.plan.IsHeld()
	switch {
	case r.plan.CoreFile != "", r.plan.StopOnEntry && isUnderWay:
		r.pauser.want()
	case r.plan.StopOnEntry:
		r.stepper.AwaitEntry(0, debugger.ReasonEntry)
	}
	r.threads.refresh()
	r.resume()
}

// resume returns at once. Nothing moves until the caller has released the lock.
func (r *runner) resume() {
	r.state = debugger.Running
	r.shown = debugger.Event{}
	ctx, cancel := context.WithCancel(context.Background())
	r.interruptConditions = cancel
	r.host.Spawn(func() {
		defer cancel()
		if err := panics.Catch(func() { r.run(ctx) }); err != nil {
			r.stopForFailure(err)
		}
	})
}

func (r *runner) run(ctx context.Context) {
	for r.state == debugger.Running {
		if stop, ok := r.queue.next(r.exists); ok {
			r.guards.Leave()
			r.show(stop)
			return
		}
		r.host.Resumed(r.owner)
		r.prepare()
		stop, err := r.wait()
		switch {
		case r.released:
		case err != nil:
			r.end(err)
		default:
			r.handle(ctx, stop)
		}
	}
}

func (r *runner) exists(breakpoint *debugger.Breakpoint) bool {
	_, exists := r.status(breakpoint)
	return exists
}

func (r *runner) prepare() {
	r.plant(r.terminating)
	r.counters.Grant()
	if planted := r.planted; planted != nil {
		r.planted = nil
		planted()
	}
}

// wait lets the process run.
func (r *runner) wait() (stop backend.Stop, err error) {
	process := r.target.Process
	r.isWaiting = true
	r.continuing.Add(1)
	debugger.Unlocked(r.host, func() {
		defer r.continuing.Done()
		defer panics.AsError(&err)
		stop, err = process.Continue()
	})
	r.isWaiting = false
	return stop, err
}

// handle queues the stops, if any, that the process has come to rest for.
func (r *runner) handle(ctx context.Context, stop backend.Stop) {
	r.target.NoteStop(stop)
	r.passOnNotices() // what a runtime has heard may bear on the code and the stacks
	if stop.NewImage {
		r.loadImage()
	}
	r.counters.Collect()
	for _, hit := range stop.Hits {
		r.observe(hit, r.background)
		if r.released {
			return
		}
		r.follow(r.target.Modules.Update(hit.Addr))
		if r.terminating {
			continue
		}
		event, stops := r.examiner.examine(ctx, hit, stop.Hits)
		if r.released { // during a condition
			return
		}
		if stops && !r.terminating {
			r.queue.add(event)
		}
	}
	r.queue.prefer(r.stepper.Thread())
	if r.queue.isEmpty() {
		if event, stops := r.pauser.take(); stops {
			r.queue.add(event)
		}
	}
	r.passOnNotices()
}

func (r *runner) show(stop debugger.Event) {
	r.state = debugger.Stopped
	r.pauser.forget()
	r.stepper.Cancel()
	r.queue.dropStepEnds()
	r.threads.refresh()
	stop.Machine = r.target
	r.shown = stop
	r.host.Stopped(r.owner, stop)
}

// stopForFailure follows a panic. The process is at rest and sound, but a stop may have been
// missed, so what happens next is the user's to say.
func (r *runner) stopForFailure(err error) {
	if r.state != debugger.Running {
		r.host.Notice(err.Error())
		return
	}
	r.traps.Invalidate()
	r.host.Notice(fmt.Sprintf("The program was paused after an %v", err))
	r.show(debugger.Event{Thread: r.target.Process.PID(), Reason: debugger.ReasonPause})
}

// showFirst makes a stop the next, with no run before it.
func (r *runner) showFirst(stop debugger.Event) { r.queue.addFirst(stop) }

// replant has the traps brought up to date soon, even if the program is running.
func (r *runner) replant() {
	r.traps.Invalidate()
	if r.isWaiting {
		r.target.Process.Interrupt()
	}
}

// replantThen is replant, with a function to call once that is done.
func (r *runner) replantThen(planted func()) {
	r.planted = planted
	r.replant()
}

func (r *runner) pause() {
	if r.state == debugger.Running {
		r.pauser.want()
		r.interruptConditions()
		r.target.Process.Interrupt()
	}
}

func (r *runner) terminate() {
	if r.state == debugger.Ended {
		return
	}
	signal := syscall.SIGTERM
	if r.terminating {
		signal = syscall.SIGKILL
	}
	_ = r.target.Process.Signal(signal) // if it is gone already, Continue says so
	r.terminating = true
	r.interruptConditions()
	r.pauser.forget()
	r.queue.clear()
	r.stepper.Cancel()
	if r.state != debugger.Running {
		r.resume()
	}
}

func (r *runner) end(err error) {
	r.passOnNotices()
	exit, exited := errors.AsType[*backend.Exit](err)
	r.state = debugger.Ended
	switch {
	case exited:
	case r.plan.IsAttach():
		r.host.Notice(fmt.Sprintf("The debugger lost control of the program, and detached from it: %v", err))
		_ = r.detach() // nothing more can be done about it
	default:
		r.host.Notice(fmt.Sprintf("The debugger lost control of the program, and ended it: %v", err))
		_ = r.kill() // as above
	}
	defer r.host.Ended(exit) // even if a runtime fails to explain its breakpoints
	r.breakpoints.End()
	r.summariseChecks()
	r.threads.set(nil)
}

func (r *runner) detach() error {
	process := r.target.Process
	return r.release(process.Interrupt, process.Detach)
}

// killPatience is how long a process may take to come to rest before it is killed as it runs.
const killPatience = 500 * time.Millisecond

// kill first brings the process to rest if it can. A backend that is stepping the main thread past a trap
// may wait for ever if that thread dies before the others.
func (r *runner) kill() error {
	process := r.target.Process
	signal := func() { _ = process.Signal(syscall.SIGKILL) } // it may be gone already
	if r.plan.NoDebug {                                      // it cannot be interrupted
		return r.release(signal, process.Close)
	}
	timer := time.AfterFunc(killPatience, func() {
		defer panics.Log()
		signal()
	})
	defer timer.Stop()
	return r.release(process.Interrupt, process.Close)
}

// release gives up the process. wake must make its Continue return. The host must have ended any scans.
func (r *runner) release(wake func(), leave func() error) (err error) {
	defer panics.AsError(&err)
	if r.released {
		return nil
	}
	r.released = true
	r.state = debugger.Ended
	r.interruptConditions()
	r.background.end()
	if r.isWaiting {
		wake()
		r.continuing.Wait()
	}
	defer r.target.Modules.Close()
	return leave()
}
