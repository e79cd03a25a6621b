package delve

import (
	"reflect"
	"runtime"
	"strings"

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

// resumesThread recognises the call that lets one thread run on, with a signal or without.
func resumesThread(call func()) bool {
	return strings.Contains(runtime.FuncForPC(reflect.ValueOf(call).Pointer()).Name(), "resumeWithSig")
}
