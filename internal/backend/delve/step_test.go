package delve_test

import (
	"errors"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/procfs"
)

func TestAKillEndsAStepOfTheMainThread(t *testing.T) {
	s := start(t, "sleeper")
	must(t, s.SetTrap(s.done))
	_, err := s.Continue()
	must(t, err)
	go func() {
		for !strings.HasPrefix(procfs.Status(s.PID(), s.PID(), "State"), "S") {
			time.Sleep(time.Millisecond)
		}
		_ = s.Signal(syscall.SIGKILL)
	}()
	err = s.Step(s.PID())
	if _, hasEnded := errors.AsType[*backend.Exit](err); !hasEnded {
		t.Errorf("the step gave %v", err)
	}
}
