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

// Resumptions gives the sites at which a thread's calls can leave a Router's optimised copy, if the
// innermost of the user's is in one.
func (t *Target) Resumptions(thread int) (sites []uint64, isOptimised bool) {
	const mostFrames = 64
	count := 0
	for frame := range t.Frames(thread) {
		count++
		if frame.File != "" && frame.Resumes == nil || count > mostFrames {
			break
		}
		if frame.Resumes != nil {
			sites, isOptimised = append(sites, frame.Resumes()...), true
		}
	}
	return sites, isOptimised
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
