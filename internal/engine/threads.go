package engine

import (
	"fmt"
	"slices"

	"github.com/dap-numba/dap-numba/internal/backend/procfs"
	"github.com/dap-numba/dap-numba/internal/debugger"
)

// helperName marks a thread that a runtime has started for the debugger's own use.
const helperName = "dap-numba-agent"

// threadList is the threads that the host has been told of.
type threadList struct {
	*parts
	known []int // sorted
}

// list gives the main thread first.
func (l *threadList) list() []debugger.Thread {
	l.refresh()
	pid := l.target.Process.PID()
	threads := []debugger.Thread{{ID: pid, Name: "MainThread"}}
	for _, id := range l.known {
		if id != pid {
			threads = append(threads, debugger.Thread{ID: id, Name: fmt.Sprintf("%s (%d)", l.name(id), id)})
		}
	}
	return threads
}

func (l *threadList) name(id int) string {
	if l.plan.CoreFile != "" { // another process may have the id by now
		return "Thread"
	}
	return procfs.Status(l.target.Process.PID(), id, "Name")
}

func (l *threadList) isHidden(id int) bool {
	return id != l.target.Process.PID() && !l.faults.HasCrashed(id) && l.name(id) == helperName
}

func (l *threadList) refresh() {
	now := slices.DeleteFunc(slices.Clone(l.target.Process.Threads()), l.isHidden)
	l.set(now)
}

// set takes sorted ids.
func (l *threadList) set(now []int) {
	for _, id := range l.known {
		if _, alive := slices.BinarySearch(now, id); !alive {
			l.host.ThreadChanged(id, false)
		}
	}
	for _, id := range now {
		if _, known := slices.BinarySearch(l.known, id); !known {
			l.host.ThreadChanged(id, true)
		}
	}
	l.known = now
}
