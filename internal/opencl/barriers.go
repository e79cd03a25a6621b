package opencl

import (
	"regexp"
	"slices"
	"strings"
)

// Barriers leave no trace in the debug information, so they are looked for in the text. Each answer
// here errs towards there being one.

var (
	barrierCall = regexp.MustCompile(`(?i)barrier|\b(work|sub)_group_|wait_group_events|#\s*include`)
	loopStart   = regexp.MustCompile(`\b(for|while|do|goto)\b`)
	kernelStart = regexp.MustCompile(`(?i)\b(__)?kernel\b`)
)

func (s *programSource) anyLine(from, to int, pattern *regexp.Regexp) bool {
	from, to = max(from, 1), min(to, len(s.lines))
	return from <= to && slices.ContainsFunc(s.lines[from-1:to], pattern.MatchString)
}

// kernelAround gives the lines from the start of the kernel that holds one, to the start of the next.
func (s *programSource) kernelAround(line int) (first, last int) {
	first, last = min(line, len(s.lines)), line
	for first > 1 && !kernelStart.MatchString(s.lines[first-1]) {
		first--
	}
	for last < len(s.lines) && !kernelStart.MatchString(s.lines[last]) {
		last++
	}
	return first, last
}

// mayReachBarrier reports whether a work-item on some line may yet wait for the others.
func (s *programSource) mayReachBarrier(file string, line int) bool {
	if s.finder.plan.Paths.Real(file) != s.path || line < 1 || line > len(s.lines) {
		return false
	}
	first, last := s.kernelAround(line)
	callsAnother := s.anyLine(1, first-1, barrierCall) && strings.Contains(s.lines[line-1], "(")
	return callsAnother || s.anyLine(line, last, barrierCall) && !strings.Contains(s.lines[line-1], "return")
}

// mayCrossBarrier reports whether one may have come between two lines of a function.
func (s *programSource) mayCrossBarrier(start, from, to int) bool {
	_, last := s.kernelAround(to)
	return s.anyLine(1, start-1, barrierCall) || s.anyLine(from, to, barrierCall) ||
		s.anyLine(from, to, loopStart) && s.anyLine(to, last, barrierCall)
}

// assigns reports whether the program may change a variable with some name.
func (s *programSource) assigns(name string) bool {
	name = regexp.QuoteMeta(name)
	return s.anyLine(1, len(s.lines), regexp.MustCompile(`(\+\+|--|&)\s*`+name+`\b\s*[^\s\[]|\b`+name+`(\.\w+)*\s*(\+\+|--|([-+*/%&|^]|<<|>>)?=[^=])`))
}
