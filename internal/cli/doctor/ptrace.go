package doctor

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
)

func checkPtrace() finding {
	scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope") // missing in a kernel without Yama
	return judgePtrace(traceChild(), strings.TrimSpace(string(scope)))
}

// traceChild starts a traced process, which never gets to run.
func traceChild() error {
	runtime.LockOSThread() // a tracer is a thread
	defer runtime.UnlockOSThread()
	child := exec.Command("/proc/self/exe", "--version")
	child.SysProcAttr = &syscall.SysProcAttr{Ptrace: true}
	if err := child.Start(); err != nil {
		return err
	}
	var status syscall.WaitStatus
	_, err := syscall.Wait4(child.Process.Pid, &status, 0, nil) // its stop at exec
	_ = child.Process.Kill()
	_ = child.Wait()
	return err
}

func judgePtrace(refusal error, yamaScope string) finding {
	switch {
	case refusal == nil && yamaScope == "1":
		return finding{good, "Programs can be launched under the debugger.",
			`kernel.yama.ptrace_scope is 1, so to attach to a program, start it with "dap-numba exec".`}
	case refusal == nil:
		return finding{good, "Programs can be launched under the debugger.", ""}
	case yamaScope == "2":
		return finding{broken, "kernel.yama.ptrace_scope is 2, which lets only root debug.", "Run: sudo sysctl kernel.yama.ptrace_scope=1"}
	case yamaScope == "3":
		return finding{broken, "kernel.yama.ptrace_scope is 3, which forbids debugging.", "Set it to 1 under /etc/sysctl.d, and reboot."}
	}
	return finding{broken, "Tracing a child process was refused: " + refusal.Error(),
		"In a container, add --cap-add=SYS_PTRACE. Under strace or another debugger, run without it."}
}
