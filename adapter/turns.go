package adapter

import (
	"context"
	"math"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/go-dap"
)

// turns lets a handler step aside while it waits. Each runs on a goroutine of its own, but only one
// goroutine at a time has the turn, and with it the session.
type turns struct {
	over   chan struct{} // the handler has finished, or stepped aside
	wanted chan struct{} // one that stepped aside is ready to go on
	aside  int
}

// takeTurn returns once a handler has finished, or has stepped aside.
func (s *session) takeTurn(handle func()) {
	go func() {
		handle()
		s.turns.over <- struct{}{}
	}()
	<-s.turns.over
}

// aside lets other requests and halts be served during a wait, which must not touch the session.
func (s *session) aside(wait func()) {
	held, task := s.held, s.task
	s.held, s.task = nil, nil
	s.turns.aside++
	s.turns.over <- struct{}{}
	wait()
	s.turns.wanted <- struct{}{}
	s.turns.aside--
	s.held, s.task = held, task
}

// finishTurns sees out the handlers that stepped aside. Their contexts must have ended.
func (s *session) finishTurns() {
	for s.turns.aside > 0 {
		<-s.turns.wanted
		<-s.turns.over
	}
}

// task is the request being handled. It implements types.Task.
type task struct {
	*session
	incoming
}

const (
	// Work that is over by then keeps its place among the responses.
	patience       = 20 * time.Millisecond
	progressPeriod = 200 * time.Millisecond
)

// scans is the long work that reads the stopped program.
type scans struct {
	running sync.WaitGroup
	cancels []context.CancelFunc
}

// end returns once nothing reads the program any more.
func (s *scans) end() {
	for _, cancel := range s.cancels {
		cancel()
	}
	s.cancels = nil
	s.running.Wait()
}

func (t *task) Run(title string, work func(context.Context, func(float64)) error) error {
	ctx, cancel := context.WithCancel(t.incoming.ctx)
	defer cancel()
	var fraction atomic.Uint64
	finished := make(chan error, 1)
	t.stop.scans.running.Go(func() {
		finished <- recovering(t.Command, func() error {
			return work(ctx, func(done float64) { fraction.Store(math.Float64bits(done)) })
		})
	})
	var err error
	select {
	case err = <-finished:
	case <-time.After(patience):
		t.stop.scans.cancels = append(t.stop.scans.cancels, cancel)
		t.aside(func() { err = t.report(title, &fraction, finished) })
	}
	if ctx.Err() != nil {
		return errCancelled
	}
	return err
}

// report tells the client how far some work is, until it finishes. The request's number names the progress.
func (t *task) report(title string, fraction *atomic.Uint64, finished <-chan error) error {
	if !t.client.showsProgress {
		return <-finished
	}
	id := strconv.Itoa(t.Seq)
	// A client that is gone also ends the input.
	_ = t.out.Event("progressStart", dap.ProgressStartEventBody{ProgressId: id, Title: title, RequestId: t.Seq, Cancellable: true})
	for {
		select {
		case err := <-finished:
			_ = t.out.Event("progressEnd", dap.ProgressEndEventBody{ProgressId: id})
			return err
		case <-time.After(progressPeriod):
			_ = t.out.Event("progressUpdate", dap.ProgressUpdateEventBody{ProgressId: id, Percentage: int(100 * math.Float64frombits(fraction.Load()))})
		}
	}
}
