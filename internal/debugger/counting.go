package debugger

// HitCounter is a Host that lets a debugger count the hits that would not stop, and report them later.
type HitCounter interface {
	// HitsToPass says how many of the next hits at which its condition holds a breakpoint's hit count rules out.
	HitsToPass(*Breakpoint) (hits int64, exists bool)
	// CountHits takes those that have passed.
	CountHits(breakpoint *Breakpoint, hits int64)
}
