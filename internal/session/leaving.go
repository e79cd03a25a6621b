package session

import (
	"errors"
	"time"

	"github.com/dap-numba/dap-numba/internal/debugger"
)

// cleanupTime is how long a program may take over SIGTERM once the client has gone. nvim-dap hangs up as
// soon as terminate is answered, and kills the adapter five seconds later.
const cleanupTime = 4 * time.Second

// AllowCleanup comes before Close. If the program has been asked to end, it releases the lock and waits a little for that.
func (s *Session) AllowCleanup() {
	if s.run == nil || !s.run.Control().isTerminating() {
		return
	}
	ended := s.run.host.ended
	debugger.Unlocked(s.shared.workers, func() {
		select {
		case <-ended:
		case <-time.After(cleanupTime):
		}
	})
}

// Leave is a Close that lets even a launched program run on.
func (s *Session) Leave() error {
	if s.run == nil || s.run.Plan().IsAttach() || s.run.Control().state() == debugger.Ended {
		return s.Close(false)
	}
	return errors.Join(s.run.release(), s.Close(false))
}

// release undoes all that would end the program with the session.
func (r *run) release() error {
	r.isReleased = true
	r.launcherProcess.Forget()
	r.terminal.Spare()
	return errors.Join(r.streams.bequeath(), r.plan.BequeathTo(r.debuggers.Native.PID()))
}
