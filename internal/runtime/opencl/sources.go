package opencl

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/origins"
	"github.com/dap-numba/dap-numba/internal/source"
	"github.com/dap-numba/dap-numba/internal/symbols"
)

// sourceFinder knows the files that a program's text may have come from.
type sourceFinder struct {
	plan     *launch.Plan
	expected []string
	files    []*origins.File // nil until they are needed
}

func (f *sourceFinder) expect(files []string) {
	if !slices.Equal(files, f.expected) {
		f.expected, f.files = files, nil
	}
}

var sourceExtensions = []string{".cl", ".py", ".c", ".cc", ".cpp", ".h", ".hpp"}

// candidates are the files with breakpoints, then those that the program is given or lies among.
func (f *sourceFinder) candidates() []*origins.File {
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
	f.files = []*origins.File{}
	seen := map[string]bool{}
	for _, path := range paths {
		path = f.plan.Paths.Real(path)
		info, err := os.Stat(path)
		if seen[path] || err != nil || !info.Mode().IsRegular() || info.Size() > largest || f.plan.IsTemporary(path) || len(f.files) >= mostFiles {
			continue
		}
		seen[path] = true
		if text, err := source.ReadText(path); err == nil && !strings.Contains(text, "\x00") {
			f.files = append(f.files, origins.NewFile(path, text))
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

	origins *origins.Map
	among   []*origins.File // the candidates that they were found among
}

func (f *sourceFinder) program(path string, compiled []string) *programSource {
	text, _ := source.ReadText(path) // with no text, no file matches
	return &programSource{finder: f, path: path, lines: strings.Split(text, "\n"), compiled: compiled}
}

func filesOf(module *symbols.Module) (files []string) {
	for _, unit := range module.Debug().Units {
		files = append(files, unit.Files()...)
	}
	return files
}

func (s *programSource) findOrigins() *origins.Map {
	files := s.finder.candidates()
	if s.origins == nil || !slices.Equal(files, s.among) {
		s.origins, s.among = origins.Find(strings.Join(s.lines, "\n"), files), files
	}
	return s.origins
}

// linesFrom gives the lines of the program that came from one of the user's. Where one of them came
// from several, userPosition then gives this one.
func (s *programSource) linesFrom(file string, line int) []int {
	return s.findOrigins().Lines(origins.Origin{File: file, Line: line})
}

// userPosition maps a position in the debug information to the user's file, if one is known.
func (s *programSource) userPosition(file string, line int) (string, int) {
	if file == "" || s.finder.plan.Paths.Real(file) != s.path {
		return file, line
	}
	if written, ok := s.findOrigins().Origin(line); ok {
		return written.File, written.Line
	}
	return s.path, line
}

// declaration gives the text of the line on which a variable is declared.
func (s *programSource) declaration(variable symbols.Variable) string {
	path := s.finder.plan.Paths.Real(variable.File)
	if path == s.path && variable.Line >= 1 && variable.Line <= len(s.lines) {
		return s.lines[variable.Line-1]
	}
	text, _ := source.ReadText(path) // an included file, if it is still there
	line, _ := source.LineOf(text, variable.Line)
	return line
}
