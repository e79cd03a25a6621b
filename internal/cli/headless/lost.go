package headless

import (
	"slices"

	"github.com/google/go-dap"
)

const lostNotice = "That exception was raised on a thread with no Python caller, such as a parallel worker. " +
	"Numba may lose it, and the program then goes on with incomplete results.\n"

// hasNoInterpreter recognises the whole stack of a thread on which no Python can catch an exception.
func hasNoInterpreter(frames []dap.StackFrame, omitted int) bool {
	return omitted == 0 && !slices.ContainsFunc(frames, isInterpreted)
}

// lostPlace tells one such exception from another. Every worker may raise the same, at every call.
type lostPlace struct {
	class string
	frame Frame
}

// reportLost shows the first from each place.
func (s *session) reportLost(stop Stop) error {
	place := lostPlace{stop.Exception.Class, stop.top()}
	if slices.Contains(s.lost, place) {
		return nil
	}
	s.lost = append(s.lost, place)
	s.keep(stop)
	if err := s.printStop(stop); err != nil {
		return err
	}
	return s.printOutput("console", lostNotice)
}
