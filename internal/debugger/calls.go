package debugger

// Call is one of a line's calls, which a step can be aimed at.
type Call struct {
	// Name is the function's, without qualifiers.
	Name string
	// Earlier counts the line's calls of that name which come first.
	Earlier int
	// ID is for the debugger that listed the call.
	ID int
}

// NumberCalls takes names in the order of their calls.
func NumberCalls(names []string) []Call {
	calls := make([]Call, len(names))
	seen := map[string]int{}
	for i, name := range names {
		calls[i] = Call{Name: name, Earlier: seen[name]}
		seen[name]++
	}
	return calls
}

// CallLister is a Debugger whose Step takes an Into.
type CallLister interface {
	// Calls gives those on a frame's line that a step can enter. It may release the lock.
	Calls(q *Query, frame Frame) ([]Call, error)
}

// Aimer is a Debugger that can share a step into one call.
type Aimer interface {
	// JoinStepInto is JoinStep, for that call alone.
	JoinStepInto(thread int, call Call, ready func())
}

// LineFinder is a Debugger that knows where code lies.
type LineFinder interface {
	// HasCode says if a breakpoint on a line would stop on that line. Nothing is known of code that is not loaded.
	HasCode(source string, line int) (hasCode, isKnown bool)
}
