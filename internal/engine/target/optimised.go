package target

import "github.com/dap-numba/dap-numba/internal/backend"

// Recording gives a runtime's own record of a thread's innermost calls, if it keeps one.
func (t *Target) Recording(thread int) (Recording, bool) {
	for _, recorder := range RuntimesThatAre[Recorder](t.Runtimes) {
		if recording, ok := recorder.Recording(thread, t.Memory()); ok {
			return recording, true
		}
	}
	return Recording{}, false
}

// IsInOptimisedCode reports whether a thread runs code that has no lines until it is rebuilt.
func (t *Target) IsInOptimisedCode(thread int) bool {
	recording, _ := t.Recording(thread)
	return recording.IsOptimised
}

// Investigate has a runtime find out what it can of a thread in optimised code. Elsewhere it gives "".
func (t *Target) Investigate(thread int, fault *backend.Fault) string {
	for _, recorder := range RuntimesThatAre[Recorder](t.Runtimes) {
		if recording, _ := recorder.Recording(thread, t.Memory()); recording.IsOptimised {
			return recorder.Investigate(thread, fault, t.Memory())
		}
	}
	return ""
}
