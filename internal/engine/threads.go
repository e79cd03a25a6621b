package engine

import (
	"fmt"
	"slices"

	"github.com/dap-numba/dap-numba/internal/backend/procfs"
)

// Thread is a thread of the program.
type Thread struct {
	ID   int
	Name string
}

// Threads lists the threads, the main one first, whether the program runs or not.
func (e *Engine) Threads() []Thread {
	if e.process == nil || e.state == Ended {
		return nil
	}
	e.refreshThreads()
	pid := e.process.PID()
	threads := []Thread{{pid, "MainThread"}}
	for _, id := range e.threads {
		if id != pid {
			threads = append(threads, Thread{id, fmt.Sprintf("%s (%d)", e.threadName(id), id)})
		}
	}
	return threads
}

func (e *Engine) threadName(id int) string {
	if e.plan.CoreFile != "" { // another process may have the id by now
		return "Thread"
	}
	return procfs.Status(e.process.PID(), id, "Name")
}

// helperName marks a thread that a runtime has started for the debugger's own use.
const helperName = "dap-numba-agent"

func (e *Engine) refreshThreads() {
	e.setThreads(slices.DeleteFunc(slices.Clone(e.process.Threads()), func(id int) bool {
		_, crashed := e.faults[id]
		return id != e.process.PID() && !crashed && e.threadName(id) == helperName
	}))
}

// setThreads takes sorted ids.
func (e *Engine) setThreads(now []int) {
	for _, id := range e.threads {
		if _, alive := slices.BinarySearch(now, id); !alive {
			e.listener.ThreadChanged(id, false)
		}
	}
	for _, id := range now {
		if _, known := slices.BinarySearch(e.threads, id); !known {
			e.listener.ThreadChanged(id, true)
		}
	}
	e.threads = now
}

// busiestThread picks the thread to show at a pause: the one nearest to the user's code.
func (e *Engine) busiestThread() int {
	const farthest = 64
	best, nearest := e.process.PID(), farthest
	for _, thread := range e.process.Threads() {
		distance := 0
		for frame := range e.frames(thread, false) {
			if frame.File != "" || frame.Task != "" {
				best, nearest = thread, distance
			}
			if distance++; distance >= nearest {
				break
			}
		}
	}
	return best
}
