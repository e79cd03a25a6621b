package delve

import (
	"cmp"
	"slices"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/dap-numba/dap-numba/internal/backend"
)

// A vector store or a string instruction can fire several debug registers at once. Delve reports the
// first, and erases the processor's note of the others. So those are found by their changed bytes.

// firing is a thread that a debug register has stopped.
type firing struct {
	thread int
	piece  *proc.Breakpoint
}

// rememberWatched comes before threads run, so that what others wrote meanwhile is no change of theirs.
func (p *process) rememberWatched() {
	for _, w := range p.watches {
		w.seen = p.bytesOf(w)
	}
}

func (p *process) bytesOf(w *watch) string {
	bytes := make([]byte, w.Size)
	if p.ReadMemory(bytes, w.Addr) != nil {
		return ""
	}
	return string(bytes)
}

// noteAccesses queues the hits of those threads that watched memory has stopped, and clears their state.
func (p *process) noteAccesses(threads ...proc.Thread) {
	var firings []firing
	for _, thread := range threads {
		if state := thread.Breakpoint(); state.Breakpoint != nil && state.WatchType != 0 {
			firings = append(firings, firing{thread.ThreadID(), state.Breakpoint})
			state.Clear()
			p.finishWatches(thread)
		}
	}
	if firings == nil {
		return
	}
	slices.SortFunc(firings, func(a, b firing) int { return cmp.Compare(a.thread, b.thread) })
	for _, w := range p.watches {
		now := p.bytesOf(w)
		for _, thread := range w.accessors(firings, now != w.seen) {
			p.accesses = append(p.accesses, backend.Hit{Thread: thread, Addr: w.Addr, Access: true, Before: w.seen, After: now})
			w.seen = now
		}
	}
}

// finishWatches takes a string instruction to the end of a watch that it has written in part. A copy
// that goes byte by byte would otherwise show a torn value for each byte.
func (p *process) finishWatches(thread proc.Thread) {
	for range debugRegisters * widestWatch {
		next, ok := p.nextStringStore(thread.ThreadID())
		if !ok || !slices.ContainsFunc(p.watches, next.continues) {
			return
		}
		err := p.delveStep(thread.ThreadID())
		thread.Breakpoint().Clear()
		if err != nil {
			return
		}
	}
}

// stringStore is one round of a repeated store.
type stringStore struct{ addr, previous uint64 }

func (s stringStore) continues(w *watch) bool {
	return s.addr-w.Addr < w.Size && s.previous-w.Addr < w.Size
}

// accessors gives the threads that have accessed the watched memory.
func (w *watch) accessors(firings []firing, changed bool) (threads []int) {
	var hiding []firing // those that Delve would report in place of this watch
	for _, f := range firings {
		switch {
		case slices.Contains(w.pieces, f.piece):
			threads = append(threads, f.thread)
		case changed && f.piece.HWBreakIndex < w.pieces[0].HWBreakIndex:
			hiding = append(hiding, f)
		}
	}
	if threads != nil || hiding == nil {
		return threads
	}
	nearest := slices.MinFunc(hiding, func(a, b firing) int {
		return cmp.Compare(distance(a.piece.Addr, w.Addr), distance(b.piece.Addr, w.Addr))
	})
	return []int{nearest.thread}
}
