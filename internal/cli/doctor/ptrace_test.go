package doctor

import (
	"strings"
	"syscall"
	"testing"
)

// A test cannot change the kernel's setting, so the scenarios never meet these.
func TestAdviceFollowsYama(t *testing.T) {
	for _, test := range []struct {
		refusal error
		scope   string
		verdict verdict
		advice  string
	}{
		{nil, "1", good, "dap-numba exec"},
		{syscall.EPERM, "1", broken, "--cap-add=SYS_PTRACE"},
		{syscall.EPERM, "2", broken, "sysctl kernel.yama.ptrace_scope=1"},
		{syscall.EPERM, "3", broken, "reboot"},
	} {
		if got := judgePtrace(test.refusal, test.scope); got.verdict != test.verdict || !strings.Contains(got.advice, test.advice) {
			t.Errorf("%+v gave %+v", test, got)
		}
	}
}
