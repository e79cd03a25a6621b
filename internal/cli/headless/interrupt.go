package headless

import (
	"slices"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/panics"
)

// Interrupt is how a session hears of Ctrl-C.
type Interrupt struct {
	// Pressed is closed at the first.
	Pressed <-chan struct{}
	// Shown is called once the program has been looked at.
	Shown func()
}

// awaitInterrupt listens until stop is called.
func (f *family) awaitInterrupt(root *session) (stop func()) {
	over := make(chan struct{})
	go func() {
		defer panics.Log()
		select {
		case <-root.Interrupt.Pressed:
			f.pauseAll(root)
		case <-over:
		}
	}()
	return func() { close(over) }
}

// pauseAll is for Ctrl-C, which compiled code does not notice. Each process that is in such code shows where.
func (f *family) pauseAll(root *session) {
	f.interrupted.Store(true)
	f.mu.Lock()
	sessions := append(slices.Clone(f.children), root)
	f.mu.Unlock()
	for _, s := range sessions {
		_, _ = s.client.Send("pause", dap.PauseArguments{}) // the session may be over
	}
}

// isIdlePause recognises a pause that found the program in the interpreter, which sees to Ctrl-C itself.
func (s *session) isIdlePause(stop Stop) bool {
	return stop.Reason == "pause" && stop.interrupted && (len(stop.Stack) == 0 || s.interpreted)
}
