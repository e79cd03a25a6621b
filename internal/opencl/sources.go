package opencl

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/launch"
)

// excerpt is a user's file within the text that the host gave to PoCL.
type excerpt struct {
	file  string
	above int // the lines that the host put before it
	lines int
}

// sourceFinder recognises the user's files in a program's text.
type sourceFinder struct {
	plan     *launch.Plan
	expected []string
}

// locate finds a file's text in a program's. The host may have added to it on both sides, and may
// have dropped its byte order mark, carriage returns or surrounding blank lines.
func locate(program, file string) (excerpt, bool) {
	const largest = 16 << 20
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return excerpt{}, false
	}
	text, err := launch.ReadText(file)
	core := strings.TrimSpace(text)
	at := strings.Index(program, core)
	if err != nil || core == "" || at < 0 {
		return excerpt{}, false
	}
	blank := strings.Count(text[:strings.Index(text, core)], "\n")
	return excerpt{file, strings.Count(program[:at], "\n") - blank, blank + strings.Count(core, "\n") + 1}, true
}

// nearby lists the files that a kernel with no breakpoint most likely came from.
func (f *sourceFinder) nearby() (files []string) {
	for _, argument := range f.plan.Args {
		files = append(files, f.plan.Absolute(argument))
	}
	for _, dir := range slices.Compact([]string{filepath.Dir(f.plan.ProgramPath), f.plan.Dir}) {
		files = append(files, kernelFiles(dir, 1)...)
	}
	return files
}

func kernelFiles(dir string, depth int) (files []string) {
	entries, _ := os.ReadDir(dir) // an unreadable directory has none
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if filepath.Ext(path) == ".cl" {
			files = append(files, path)
		} else if entry.IsDir() && depth > 0 {
			files = append(files, kernelFiles(path, depth-1)...)
		}
	}
	return files
}

// programSource is PoCL's temporary copy of a program.
type programSource struct {
	finder *sourceFinder
	path   string
	text   string
	found  map[string]*excerpt // nil for a file that is not in the text
	nearby []string
}

func (s *programSource) excerptOf(file string) *excerpt {
	if _, tried := s.found[file]; !tried {
		s.found[file] = nil
		if found, ok := locate(s.text, file); ok {
			s.found[file] = &found
		}
	}
	return s.found[file]
}

// userPosition maps a position in the debug information to the user's file, if one is known.
func (s *programSource) userPosition(file string, line int) (string, int) {
	if s.finder.plan.Paths.Real(file) != s.path {
		return file, line
	}
	if s.nearby == nil {
		s.nearby = append([]string{}, s.finder.nearby()...)
	}
	for _, candidate := range slices.Concat(s.finder.expected, s.nearby) {
		if found := s.excerptOf(candidate); found != nil && line > found.above && line <= found.above+found.lines {
			return found.file, line - found.above
		}
	}
	return file, line
}
