package delve

import (
	"reflect"
	"runtime"
	"strings"

	"github.com/go-delve/delve/pkg/proc"
	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/panics"
)

// interceptPtrace takes over the loop that makes Delve's calls of ptrace, on the one thread that may.
// Delve waits meanwhile, so around may look at its threads.
func interceptPtrace(native any, around func(call func())) {
	thread := reflect.ValueOf(native).Elem().FieldByName("ptraceThread").Elem()
	field := func(name string) any {
		found := thread.FieldByName(name)
		return reflect.NewAt(found.Type(), found.Addr().UnsafePointer()).Interface()
	}
	slot, done := field("ptraceChan").(*chan func()), *field("ptraceDoneChan").(*chan any)
	original, calls := *slot, make(chan func())
	*slot = calls
	original <- func() {
		for call := range calls {
			around(call)
			done <- nil
		}
		close(original)
		go func() {
			defer panics.Log()
			<-done // Delve's own loop reports that this function has returned
		}()
	}
}

// interception looks after the signals that Delve meets, in a step or as threads run.
type interception struct {
	target     *proc.Target
	suspension *suspension
	redelivery redelivery
	// plainResumes counts the coming calls that are known to pass on no signal. Each of the others costs a look at every thread.
	plainResumes int
	// stepping is the thread that Delve has been asked to step, or 0.
	stepping int
}

// expectResume comes before Delve resumes every thread.
func (i *interception) expectResume() {
	i.plainResumes = len(i.target.ThreadList())
	i.redelivery.sendTaken()
}

func (i *interception) around(call func()) {
	name := runtime.FuncForPC(reflect.ValueOf(call).Pointer()).Name()
	switch {
	case !strings.Contains(name, "resumeWithSig"):
		i.plainResumes = 2 // while threads run, Delve is meeting a new one, and resumes it and its parent next
		call()
		if i.stepping != 0 && strings.Contains(name, "singleStep") {
			i.redelivery.finishStep(i.stepping)
		}
	case i.plainResumes > 0:
		i.plainResumes--
		call()
	default:
		i.resume(call)
	}
}

// resume makes the call that lets one thread run on, with a signal or without.
func (i *interception) resume(call func()) {
	held, ok := i.signalBeingPassed()
	switch {
	case !ok:
		call()
	case i.redelivery.divert(held):
	case i.suspension.isStopSignal(held):
		i.suspension.passOn(held.thread, call)
	default:
		call()
	}
}

// signalBeingPassed finds the thread that holds one of the program's signals, and whose report Delve has taken.
func (i *interception) signalBeingPassed() (heldSignal, bool) {
	for _, thread := range i.target.ThreadList() {
		held, err := signalOf(thread.ThreadID())
		if err == nil && !held.comesOfTracing() && report(held.thread, unix.WSTOPPED|unix.WNOWAIT) == 0 {
			return held, true
		}
	}
	return heldSignal{}, false
}
