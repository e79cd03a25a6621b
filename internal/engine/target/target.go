// Package target is a process as the engine sees it: its code, which runtimes explain, and its stacks.
package target

import (
	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/types"
)

// Target is a process with its runtimes.
type Target struct {
	Process  backend.Process
	Runtimes []Runtime
	Modules  *Modules

	memory types.Memory
	// accessed holds the threads that stand just after an access to watched memory.
	accessed map[int]bool
}

// New takes a process that has yet to report its image.
func New(process backend.Process, runtimes []Runtime) *Target {
	return &Target{Process: process, Runtimes: runtimes, Modules: newModules(runtimes), accessed: map[int]bool{}}
}

// RuntimesThatAre gives the runtimes with an optional interface.
func RuntimesThatAre[T any](runtimes []Runtime) (found []T) {
	for _, runtime := range runtimes {
		if able, ok := runtime.(T); ok {
			found = append(found, able)
		}
	}
	return found
}

// Memory is the stopped process's. It is a cache, which is replaced whenever the process has moved.
func (t *Target) Memory() types.Memory { return t.memory }

// NoteStop follows each return of the process's Continue.
func (t *Target) NoteStop(stop backend.Stop) {
	t.memory = t.newMemory()
	clear(t.accessed)
	for _, hit := range stop.Hits {
		if hit.Access {
			t.accessed[hit.Thread] = true
		}
	}
}

// StepInstruction runs one instruction of one thread.
func (t *Target) StepInstruction(thread int) error {
	if err := t.Process.Step(thread); err != nil {
		return err
	}
	t.memory = t.newMemory()
	delete(t.accessed, thread)
	return nil
}

// isInCall reports whether a thread's last instruction, and not its next, is what the user wants to see.
func (t *Target) isInCall(thread int) bool { return t.accessed[thread] }
