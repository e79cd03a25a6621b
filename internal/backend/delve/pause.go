package delve

import (
	"sync"
	"syscall"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/dap-numba/dap-numba/internal/panics"
)

// pause decides when Delve may be asked to stop the process. It does so with a SIGTRAP, which a
// single step would take for its own: the thread would not move, and its hit would count twice. So
// the signal is sent only while the threads run freely, and drained if a trap came first.
type pause struct {
	// group is a copy that shares the original's stop request. Continue rewrites a field of the
	// original that RequestManualStop reads, which would be a data race.
	group proc.TargetGroup

	mu      sync.Mutex
	wanted  bool
	running bool
	wasSent bool // since the last drain
}

func (s *pause) request() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.wanted = true
	s.deliver()
}

func (s *pause) deliver() {
	if s.wanted && s.running {
		s.wasSent = true
		_ = s.group.RequestManualStop() // fails only if the process is gone, which Continue reports
	}
}

func (s *pause) setRunning(running bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running = running
	s.deliver()
}

// during calls resume, which must continue the group, and passes requests on meanwhile.
func (s *pause) during(resume func() error) error {
	resumed, returned, finished := make(chan struct{}), make(chan struct{}), make(chan struct{})
	s.group.ResumeNotify(resumed)
	go func() {
		defer panics.Log()
		defer close(finished)
		select {
		case <-resumed:
			s.setRunning(true)
		case <-returned:
		}
	}()
	defer func() {
		close(returned)
		<-finished
		s.setRunning(false)
	}()
	return resume()
}

func (s *pause) isWanted() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.wanted
}

// take reports and clears the request.
func (s *pause) take() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	wanted := s.wanted
	s.wanted = false
	return wanted
}

// takeSent reports, once, that the signal has been sent.
func (s *pause) takeSent() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	wasSent := s.wasSent
	s.wasSent = false
	return wasSent
}

// drainPauseSignal consumes a pause's SIGTRAP that is still queued. The step that receives it runs
// no instruction.
func (p *process) drainPauseSignal(from *pause) error {
	if !from.takeSent() {
		return nil
	}
	for signalSet(p.pid, "ShdPnd")&bitOf(syscall.SIGTRAP) != 0 {
		if err := p.rawStep(p.target.CurrentThread().ThreadID()); err != nil {
			return err
		}
	}
	return nil
}
