package opencl

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/symbols"
)

// sourceFinder knows the files that a program's text may have come from.
type sourceFinder struct {
	plan     *launch.Plan
	expected []string
	files    []*userFile // nil until they are needed
}

// userFile is a kernel's file, or a host's with kernels in its strings.
type userFile struct {
	path, text string
	byKey      map[string][]int // line numbers, by lineKeys
}

func (f *sourceFinder) expect(files []string) {
	if !slices.Equal(files, f.expected) {
		f.expected, f.files = files, nil
	}
}

var sourceExtensions = []string{".cl", ".py", ".c", ".cc", ".cpp", ".h", ".hpp"}

// candidates are the files with breakpoints, then those that the program is given or lies among.
func (f *sourceFinder) candidates() []*userFile {
	const mostFiles, largest = 400, 4 << 20
	if f.files != nil {
		return f.files
	}
	paths := append(slices.Clone(f.expected), f.plan.ProgramPath)
	dirs := []string{f.plan.Dir}
	for _, path := range paths {
		dirs = append(dirs, filepath.Dir(path))
	}
	for _, argument := range f.plan.Args {
		paths = append(paths, f.plan.Absolute(argument))
	}
	for _, dir := range dirs {
		paths = append(paths, sourcesIn(dir, sourceExtensions, 1)...)
	}
	f.files = []*userFile{}
	seen := map[string]bool{}
	for _, path := range paths {
		path = f.plan.Paths.Real(path)
		info, err := os.Stat(path)
		if seen[path] || err != nil || !info.Mode().IsRegular() || info.Size() > largest || f.plan.IsTemporary(path) || len(f.files) >= mostFiles {
			continue
		}
		seen[path] = true
		if text, err := launch.ReadText(path); err == nil && !strings.Contains(text, "\x00") {
			f.files = append(f.files, &userFile{path: path, text: text})
		}
	}
	return f.files
}

func sourcesIn(dir string, extensions []string, depth int) (files []string) {
	entries, _ := os.ReadDir(dir) // an unreadable directory has none
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if slices.Contains(extensions, filepath.Ext(path)) {
			files = append(files, path)
		} else if entry.IsDir() && depth > 0 {
			files = append(files, sourcesIn(path, []string{".cl"}, depth-1)...)
		}
	}
	return files
}

// programSource is the copy of a program that the runtime compiled.
type programSource struct {
	finder   *sourceFinder
	path     string
	lines    []string
	compiled []string // every file in the debug information

	origins []origin    // for each line
	among   []*userFile // the candidates that they were found among
}

// origin is where a line was written. A generated one has no file.
type origin struct {
	file string
	line int
}

func (f *sourceFinder) program(path string, module *symbols.Module) *programSource {
	text, _ := launch.ReadText(path) // with no text, no file matches
	return &programSource{finder: f, path: path, lines: strings.Split(text, "\n"), compiled: filesOf(module)}
}

func filesOf(module *symbols.Module) (files []string) {
	for _, unit := range module.Debug().Units {
		files = append(files, unit.Files()...)
	}
	return files
}

func (s *programSource) findOrigins() []origin {
	files := s.finder.candidates()
	if s.origins == nil || !slices.Equal(files, s.among) {
		s.origins, s.among = make([]origin, len(s.lines)), files
		s.placeWhole(files)
		s.placeRuns(files)
	}
	return s.origins
}

// placeWhole finds files that the host added to on either side, longest first. It may have dropped a
// byte order mark, carriage returns or the surrounding blank lines.
func (s *programSource) placeWhole(files []*userFile) {
	program := strings.Join(s.lines, "\n")
	for _, file := range slices.SortedStableFunc(slices.Values(files), func(a, b *userFile) int { return len(b.text) - len(a.text) }) {
		core := strings.TrimSpace(file.text)
		blank := strings.Count(file.text[:strings.Index(file.text, core)], "\n")
		for from := 0; core != "" && strings.Contains(program[from:], core); {
			at := from + strings.Index(program[from:], core)
			first := strings.Count(program[:at], "\n")
			for i := range strings.Count(core, "\n") + 1 {
				if s.origins[first+i].file == "" {
					s.origins[first+i] = origin{file.path, blank + i + 1}
				}
			}
			from = at + len(core)
		}
	}
}

// linesFrom gives the lines of the program that came from one of the user's.
func (s *programSource) linesFrom(file string, line int) (lines []int) {
	for i, written := range s.findOrigins() {
		if written == (origin{file, line}) {
			lines = append(lines, i+1)
		}
	}
	return lines
}

// userPosition maps a position in the debug information to the user's file, if one is known.
func (s *programSource) userPosition(file string, line int) (string, int) {
	if file == "" || s.finder.plan.Paths.Real(file) != s.path {
		return file, line
	}
	if line >= 1 && line <= len(s.lines) && s.findOrigins()[line-1].file != "" {
		return s.origins[line-1].file, s.origins[line-1].line
	}
	return s.path, line
}

// declaration gives the text of the line on which a variable is declared.
func (s *programSource) declaration(variable symbols.Variable) string {
	path := s.finder.plan.Paths.Real(variable.File)
	if path == s.path && variable.Line >= 1 && variable.Line <= len(s.lines) {
		return s.lines[variable.Line-1]
	}
	text, _ := launch.ReadText(path) // an included file, if it is still there
	line, _ := launch.LineOf(text, variable.Line)
	return line
}
