package debugger_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/debugger/fake"
	"github.com/dap-numba/dap-numba/internal/debugger/inspect"
)

// channelLock is a lock whose waiters a synctest bubble can see.
type channelLock chan struct{}

func (l channelLock) Lock()   { l <- struct{}{} }
func (l channelLock) Unlock() { <-l }

// scanner makes scans that last until they are cancelled.
type scanner struct {
	lock    sync.Locker
	stop    *debugger.Stop
	reading atomic.Int32
	results chan error
}

func withScanner(t *testing.T, test func(*testing.T, *scanner)) {
	synctest.Test(t, func(t *testing.T) {
		s := &scanner{lock: make(channelLock, 1), results: make(chan error, 16)}
		s.stop = debugger.NewStops(s.lock, nil).Open(t.Context(), nil, debugger.Event{})
		test(t, s)
	})
}

// begin returns once the scan has released the lock.
func (s *scanner) begin(ctx context.Context) {
	s.lock.Lock()
	go func() {
		defer s.lock.Unlock()
		s.results <- s.stop.Query(ctx).Run("scan", func(ctx context.Context, _ func(float64)) error {
			s.reading.Add(1)
			defer s.reading.Add(-1)
			<-ctx.Done()
			return nil // which must not pass for a result
		})
	}()
	s.locked(func() {})
	synctest.Wait()
}

func (s *scanner) locked(do func()) {
	s.lock.Lock()
	defer s.lock.Unlock()
	do()
}

func (s *scanner) expectCancelled(t *testing.T, count int) {
	t.Helper()
	for range count {
		if err := <-s.results; !errors.Is(err, debugger.ErrCancelled) {
			t.Errorf("a scan ended with %v", err)
		}
	}
}

func TestCloseCancelsScansAndWaitsForThem(t *testing.T) {
	withScanner(t, func(t *testing.T, s *scanner) {
		s.begin(t.Context())
		s.begin(t.Context())
		s.locked(func() {
			s.stop.Close()
			if left := s.reading.Load(); left != 0 {
				t.Errorf("%d scans still read the program", left)
			}
		})
		s.expectCancelled(t, 2)
	})
}

func TestOnlyFourScansRunAtOnce(t *testing.T) {
	withScanner(t, func(t *testing.T, s *scanner) {
		first, cancel := context.WithCancel(t.Context())
		s.begin(first)
		for range 5 {
			s.begin(t.Context())
		}
		if running := s.reading.Load(); running != 4 {
			t.Errorf("%d of 6 scans run", running)
		}
		cancel()
		s.expectCancelled(t, 1)
		synctest.Wait()
		if running := s.reading.Load(); running != 4 {
			t.Errorf("%d of 5 scans run", running)
		}
		s.locked(s.stop.Close)
		s.expectCancelled(t, 5)
	})
}

func TestAStopOutlastsCancelScansAndAScansPanic(t *testing.T) {
	withScanner(t, func(t *testing.T, s *scanner) {
		s.begin(t.Context())
		s.locked(s.stop.CancelScans)
		s.expectCancelled(t, 1)
		s.locked(func() {
			q := s.stop.Query(t.Context())
			err := q.Run("", func(context.Context, func(float64)) error { panic("on purpose") })
			if err == nil || !strings.HasSuffix(err.Error(), "on purpose") {
				t.Errorf("a panic came to %v", err)
			}
			if err := q.Run("", func(context.Context, func(float64)) error { return nil }); err != nil {
				t.Errorf("the next scan came to %v", err)
			}
		})
	})
}

func TestAnAnswerThatComesAfterTheStopIsDropped(t *testing.T) {
	withScanner(t, func(t *testing.T, s *scanner) {
		s.locked(func() {
			s.results <- s.stop.Query(t.Context()).Wait(func(context.Context) error {
				s.locked(s.stop.Close)
				return nil
			})
		})
		s.expectCancelled(t, 1)
	})
}

func TestAHandleLastsForItsStopAndIsNeverUsedAgain(t *testing.T) {
	stops := debugger.NewStops(&sync.Mutex{}, nil)
	row := inspect.Group("row", nil)
	first := stops.Open(t.Context(), fake.New(), debugger.Event{})
	reference := first.Reference(debugger.Key{Name: "a"}, row)
	if again := first.Reference(debugger.Key{Name: "a"}, row); again != reference {
		t.Errorf("one row has the references %d and %d", reference, again)
	}
	first.Close()
	second := stops.Open(t.Context(), fake.New(), debugger.Event{})
	second.Reference(debugger.Key{Name: "a"}, row)
	if _, err := second.Container(reference); err == nil {
		t.Error("a reference reached a row of the next stop")
	}
}
