package opencl

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/source"
)

// Barriers leave no trace in the debug information, so they are looked for in the text. Each answer
// here errs towards there being one.

var (
	barrierCall = regexp.MustCompile(`(?i)barrier|\b(work|sub)_group_|wait_group_events`)
	loopStart   = regexp.MustCompile(`\b(for|while|do|goto)\b`)
	kernelStart = regexp.MustCompile(`(?i)^\s*(__)?kernel\b`)
)

func (s *programSource) anyLine(from, to int, pattern *regexp.Regexp) bool {
	from, to = max(from, 1), min(to, len(s.lines))
	return from <= to && slices.ContainsFunc(s.lines[from-1:to], pattern.MatchString)
}

// helpersHaveBarrier looks in the functions that are not kernels, and in the included files.
func (s *programSource) helpersHaveBarrier() bool {
	inKernel, depth := false, 0
	for _, line := range s.lines {
		inKernel = inKernel || kernelStart.MatchString(line)
		if !inKernel && barrierCall.MatchString(line) {
			return true
		}
		depth += strings.Count(line, "{") - strings.Count(line, "}")
		inKernel = inKernel && (depth > 0 || !strings.Contains(line, "}"))
	}
	return slices.ContainsFunc(s.compiled, func(file string) bool {
		text, _ := source.ReadText(file) // one that is gone has none
		return strings.Contains(strings.Join(s.lines, ""), filepath.Base(file)) && barrierCall.MatchString(text)
	})
}

// endOfKernel gives the line before the next kernel begins.
func (s *programSource) endOfKernel(line int) int {
	for line >= 0 && line < len(s.lines) && !kernelStart.MatchString(s.lines[line]) {
		line++
	}
	return line
}

// mayReachBarrier reports whether a work-item on some line may yet wait for the others.
func (s *programSource) mayReachBarrier(file string, line int) bool {
	if s.finder.plan.Paths.Real(file) != s.path || line < 1 || line > len(s.lines) {
		return false
	}
	callsAnother := s.helpersHaveBarrier() && strings.Contains(s.lines[line-1], "(")
	return callsAnother || s.anyLine(line, s.endOfKernel(line), barrierCall) && !strings.Contains(s.lines[line-1], "return")
}

// mayCrossBarrier reports whether one may have come between two lines of a function.
func (s *programSource) mayCrossBarrier(from, to int) bool {
	return s.helpersHaveBarrier() || s.anyLine(from, to, barrierCall) ||
		s.anyLine(from, to, loopStart) && s.anyLine(to, s.endOfKernel(to), barrierCall)
}

// assigns reports whether the program may change a variable with some name.
func (s *programSource) assigns(name string) bool {
	name = regexp.QuoteMeta(name)
	return s.anyLine(1, len(s.lines), regexp.MustCompile(`(\+\+|--|&)\s*`+name+`\b\s*[^\s\[]|\b`+name+`(\.\w+)*\s*(\+\+|--|([-+*/%&|^]|<<|>>)?=[^=])`))
}
