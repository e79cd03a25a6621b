package opencl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/native"
)

// A kernel in a string literal, or in a template, is found line by line. Lines are compared by a key
// that leaves out whatever quoting, escaping and indenting may change.

var keyOf = strings.NewReplacer(
	`\n`, "", `\t`, "", `\`, "", `"`, "", "'", "", " ", "", "\t", "", "{{", "{", "}}", "}", "%%", "%",
).Replace

// lineKeys allows for the host's own code before a literal's opening quote, and after its closing one.
func lineKeys(line string) []string {
	keys := []string{keyOf(line)}
	if first, last := strings.IndexAny(line, `"'`), strings.LastIndexAny(line, `"'`); first >= 0 {
		keys = append(keys, keyOf(line[first:]), keyOf(line[:last]), keyOf(line[first:last]), strings.TrimPrefix(keyOf(line[first:]), "("),
			strings.TrimSuffix(keyOf(line[:last]), ")"))
	}
	return slices.Compact(slices.Sorted(slices.Values(keys)))
}

func (f *userFile) linesWith(key string) []int {
	if f.byKey == nil {
		f.byKey = map[string][]int{}
		for i, line := range strings.Split(f.text, "\n") {
			for _, key := range lineKeys(line) {
				f.byKey[key] = append(f.byKey[key], i+1)
			}
		}
	}
	return f.byKey[key]
}

// run is a stretch of a program's lines that keeps step with a file's.
type run struct {
	file        *userFile
	first, last int // indexes of the program's lines
	shift       int // from an index to the file's line number
	weight      int // the characters that match
}

const (
	// A template changes some lines. So many in a row may differ within a run.
	longestGap = 3
	// A run with less in common than this may be chance.
	leastWeight = 24
	// A line shorter than this, such as a brace, may go on with a run but not begin one.
	shortestOpening = 6
)

func (s *programSource) runsIn(file *userFile) (runs []*run) {
	open := map[int]*run{} // by shift
	for i, line := range s.lines {
		key := keyOf(line)
		if key == "" {
			continue
		}
		for _, number := range file.linesWith(key) {
			current := open[number-i]
			if current == nil || s.filledBetween(current.last, i) > longestGap {
				if len(key) < shortestOpening {
					continue
				}
				current = &run{file: file, first: i, shift: number - i}
				open[number-i], runs = current, append(runs, current)
			}
			current.last, current.weight = i, current.weight+len(key)
		}
	}
	return runs
}

// filledBetween counts the lines between two that are not blank, until they are too many for a run.
func (s *programSource) filledBetween(from, to int) (count int) {
	for i := from + 1; i < to && count <= longestGap; i++ {
		if strings.TrimSpace(s.lines[i]) != "" {
			count++
		}
	}
	return count
}

// placeRuns lets the best match have each line, so that of two similar kernels the real one wins.
func (s *programSource) placeRuns(files []*userFile) {
	var runs []*run
	for _, file := range files {
		runs = append(runs, s.runsIn(file)...)
	}
	slices.SortStableFunc(runs, func(a, b *run) int { return cmp.Compare(b.weight, a.weight) })
	for _, r := range runs {
		lines := s.origins[r.first : r.last+1]
		if r.weight < leastWeight || slices.ContainsFunc(lines, func(taken origin) bool { return taken.file != "" }) {
			continue
		}
		for i := range lines {
			lines[i] = origin{r.file.path, r.first + i + r.shift}
		}
	}
}

// InKernelLiteral guesses whether a line of a host's file is a kernel's.
func InKernelLiteral(file string, line int) bool {
	text, _ := launch.ReadText(file) // if it cannot be read, it is not
	return strings.Contains(strings.ToLower(text), "kernel void") && native.InStringLiteral(text, line)
}
