package opencl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/checkedbuild"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/debugbuild"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/layer"
	"github.com/dap-numba/dap-numba/types"
)

// builds makes each debug build once, though the program may build the same source again and again.
type builds struct {
	*Runtime
	dir      func() (string, error)
	compiler func() (*debugbuild.Compiler, error)
	copies   map[string]*programSource // by text
	programs map[string]*parsedProgram // by recipe
	compiled []*debugBuild
}

type parsedProgram struct {
	*debugbuild.Program
	err      error
	built    *layer.Program
	compiler *debugbuild.Compiler
	madeAt   time.Time
	sources  []*programSource
	includes map[string]time.Time // when each had last changed
	kernels  map[variant]*debugBuild
	helpers  map[string]*callableHelper
}

// variant is a kernel with some checks, or none.
type variant struct {
	name   string
	checks check.Set
}

func newBuilds(r *Runtime) *builds {
	b := &builds{Runtime: r, copies: map[string]*programSource{}, programs: map[string]*parsedProgram{}}
	b.dir = sync.OnceValues(func() (string, error) { return os.MkdirTemp(r.plan.Paths.Real(r.plan.TempDir), "kernels") })
	b.compiler = sync.OnceValues(b.newCompiler)
	return b
}

// sourceOf keeps a copy of a text, for the debug information to name and an editor to show.
func (b *builds) sourceOf(text string) *programSource {
	if b.copies[text] == nil {
		dir, err := b.dir()
		path := filepath.Join(dir, fmt.Sprintf("program%d.cl", len(b.copies)))
		if err == nil {
			err = os.WriteFile(path, []byte(text), 0o600)
		}
		if err != nil {
			b.noticef("A kernel's source cannot be saved: %v.", err)
		}
		b.copies[text] = b.sources.program(path, nil)
	}
	return b.copies[text]
}

// newCompiler runs a library that the program names, so the program must be a live one of our own.
func (b *builds) newCompiler() (*debugbuild.Compiler, error) {
	if b.plan.CoreFile != "" {
		return nil, errors.New("a core file cannot be run")
	}
	if info, err := os.Stat(fmt.Sprint("/proc/", b.process.PID())); err != nil || info.Sys().(*syscall.Stat_t).Uid != uint32(os.Geteuid()) {
		return nil, errors.New("the debugger must run as the program's own user")
	}
	dir, err := b.dir()
	return &debugbuild.Compiler{PoCL: b.pocl, Environment: b.layer.Environment, Dir: dir}, err
}

func recipeOf(program *layer.Program) string {
	recipe := []string{program.Source, program.Options, program.Directory}
	for _, part := range program.Parts {
		recipe = append(recipe, part.Name, recipeOf(part.Program))
	}
	return strings.Join(recipe, "\x00")
}

// changeTime is zero for a file that is gone.
func changeTime(file string) time.Time {
	info, err := os.Stat(file)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// isOutdatedFor reports whether a program was built after an included file changed again.
func (p *parsedProgram) isOutdatedFor(program *layer.Program) bool {
	for file, changed := range p.includes {
		if program.BuiltAt.After(p.madeAt) && !changeTime(file).Equal(changed) {
			return true
		}
	}
	return false
}

// checkIncludes refuses code other than the program's, which would give other results. A date in the future says nothing.
func (p *parsedProgram) checkIncludes(program *layer.Program) error {
	for _, file := range slices.Sorted(maps.Keys(p.includes)) {
		if changed := p.includes[file]; changed.After(program.BuiltAt) && changed.Before(p.madeAt) {
			return fmt.Errorf("%s has changed since the program built it", file)
		}
	}
	return nil
}

// checkIncludesNow is for compiling the program once more.
func (p *parsedProgram) checkIncludesNow() error {
	for _, file := range slices.Sorted(maps.Keys(p.includes)) {
		if !changeTime(file).Equal(p.includes[file]) {
			return fmt.Errorf("%s has changed since the program built it", file)
		}
	}
	return nil
}

func (b *builds) parse(task types.Task, program *layer.Program) *parsedProgram {
	recipe := recipeOf(program)
	if known := b.programs[recipe]; known != nil && !known.isOutdatedFor(program) {
		return known
	}
	parsed := &parsedProgram{
		built: program, madeAt: time.Now(),
		includes: map[string]time.Time{}, kernels: map[variant]*debugBuild{}, helpers: map[string]*callableHelper{},
	}
	b.programs[recipe] = parsed
	copies := map[string]string{}
	for _, text := range program.Sources() {
		parsed.sources = append(parsed.sources, b.sourceOf(text))
		copies[text] = b.sourceOf(text).path
	}
	parsed.compiler, parsed.err = b.compiler()
	if parsed.err != nil {
		return parsed
	}
	parsed.err = task.Run("Reading a program", func(ctx context.Context, _ func(float64)) (err error) {
		parsed.Program, err = parsed.compiler.Front(ctx, program, func(text string) string { return copies[text] })
		return err
	})
	if parsed.err != nil {
		return parsed
	}
	for _, file := range parsed.Includes() {
		parsed.includes[file] = changeTime(file)
	}
	return parsed
}

// planFor works out a kernel's sites and variables. It may give them with an error, for a kernel that cannot be compiled.
func (b *builds) planFor(task types.Task, kernel layer.Kernel, checks check.Set) (*debugBuild, error) {
	if !kernel.Program.IsFromSource() {
		return nil, errFromBinary
	}
	parsed := b.parse(task, kernel.Program)
	if parsed.err != nil {
		return nil, parsed.err
	}
	build := parsed.kernels[variant{kernel.Name, checks}]
	if build == nil {
		planned, err := parsed.Kernel(kernel.Name)
		if planned == nil {
			return nil, err
		}
		build = &debugBuild{Kernel: planned, builds: b, parsed: parsed, err: err}
		if checks != 0 {
			build.checks = checkedbuild.Add(planned, checks)
		}
		parsed.kernels[variant{kernel.Name, checks}] = build
	}
	return build, cmp.Or(build.err, parsed.checkIncludes(kernel.Program))
}

func (b *builds) withLibrary(path string) *debugBuild {
	if i := slices.IndexFunc(b.compiled, func(build *debugBuild) bool { return build.library.Path == path }); i >= 0 {
		return b.compiled[i]
	}
	return nil
}

// withID gives nil for a plain build, and for one that an earlier debugger made.
func (b *builds) withID(id uint64) *debugBuild {
	if i := slices.IndexFunc(b.compiled, func(build *debugBuild) bool { return build.id == id }); i >= 0 {
		return b.compiled[i]
	}
	return nil
}

// linesFor gives the lines of a program for a breakpoint, which may be set in the copy itself.
func (s *programSource) linesFor(file string, line int) []int {
	if file == s.path {
		return []int{line}
	}
	return s.linesFrom(file, line)
}
