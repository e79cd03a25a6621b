package debugbuild

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/dap-numba/dap-numba/internal/runtime/opencl/helpers"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/layer"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
)

// Compiler runs the program's own PoCL, in another process.
type Compiler struct {
	// PoCL is the path of its main library.
	PoCL string
	// Environment gives the program's.
	Environment func() []string
	// Dir is a folder of our own.
	Dir string

	finishing sync.Mutex // kernels share a cache
}

const longestBuild = 5 * time.Minute

// PoCL checks options split at spaces, but Clang splits them at tabs too, so Clang's own can follow a -D.
// The tuning leaves out the descriptions of built-in functions, with which PoCL 3.1 spoils the rest.
const frontEndOptions = " -g -D__DAP_NUMBA__\t-disable-llvm-passes\t-debug-info-macro\t-debug-info-kind=unused-types\t-debugger-tuning=sce"

// run gives the builder some steps, and a cache.
func (c *Compiler) run(ctx context.Context, cache string, steps ...string) error {
	builder, err := helpers.Install(helpers.Builder, c.Dir)
	if err = errors.Join(err, os.MkdirAll(cache, 0o700)); err != nil {
		return err
	}
	folder, err := os.Open(cache)
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }()
	ctx, cancel := context.WithTimeoutCause(ctx, longestBuild, fmt.Errorf("PoCL took more than %v over it", longestBuild))
	defer cancel()
	command := exec.CommandContext(ctx, builder, append([]string{c.PoCL}, steps...)...)
	command.Env = append(c.Environment(), "POCL_KERNEL_CACHE=1", "POCL_DEBUG=", "POCL_TRACING=", "LD_PRELOAD=",
		"POCL_BINARY_SPECIALIZE_WG=", "POCL_WORK_GROUP_METHOD=loopvec")
	command.ExtraFiles = []*os.File{folder}
	for i, variable := range command.Env {
		if strings.HasPrefix(variable, "POCL_EXTRA_BUILD_FLAGS=") {
			command.Env[i] = withOptimiser(variable)
		}
	}
	output, err := command.CombinedOutput()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	complaint := strings.Join(strings.Fields(string(output)), " ")
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return fmt.Errorf("%.300s", complaint)
	}
	if err != nil {
		return fmt.Errorf("PoCL's compiler failed (%w) %.300s", err, complaint)
	}
	return nil
}

// withOptimiser drops an option that the debug build does not need, and with which PoCL gets some kernels wrong.
func withOptimiser(options string) string { return strings.ReplaceAll(options, "-cl-opt-disable", "") }

// Front compiles a program as far as LLVM's form. copyOf gives the file that is to stand for one of its texts.
func (c *Compiler) Front(ctx context.Context, program *layer.Program, copyOf func(text string) string) (*Program, error) {
	dir, err := os.MkdirTemp(c.Dir, "front")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	front := &frontEnd{dir: dir, copyOf: copyOf}
	front.add(program)
	printed := filepath.Join(dir, "program.ll")
	if front.err != nil {
		return nil, front.err
	}
	if err := c.run(ctx, filepath.Join(dir, "cache"), append(front.steps, "print", printed)...); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(printed)
	return ParseProgram(string(text)), err
}

// frontEnd lists the steps that the program took.
type frontEnd struct {
	dir    string
	copyOf func(text string) string
	steps  []string
	err    error
}

func (f *frontEnd) add(program *layer.Program) {
	if program.Origin == layer.FromLink {
		for _, part := range program.Parts {
			f.add(part.Program)
		}
		f.steps = append(f.steps, "link", strconv.Itoa(len(program.Parts)), withOptimiser(program.Options)+" -g")
		return
	}
	f.steps = append(f.steps, "directory", program.Directory)
	for _, header := range program.Parts {
		f.steps = append(f.steps, "header", header.Name, f.write(header.Source))
	}
	step := "build"
	if program.IsCompiledOnly {
		step = "compile"
	}
	f.steps = append(f.steps, step, f.write(program.Source), withOptimiser(program.Options)+frontEndOptions)
}

// write makes the debug information name our copy of a text, not PoCL's.
func (f *frontEnd) write(text string) string {
	path := filepath.Join(f.dir, fmt.Sprint(len(f.steps), ".cl"))
	directive := "#line 1 " + strconv.Quote(f.copyOf(text)) + "\n"
	f.err = errors.Join(f.err, os.WriteFile(path, []byte(directive+strings.TrimPrefix(text, "\ufeff")), 0o600))
	return path
}

// Finish compiles a kernel's debug build into a library.
func (c *Compiler) Finish(ctx context.Context, kernel *Kernel) (*Library, error) {
	dir, err := os.MkdirTemp(c.Dir, "kernel")
	if err != nil {
		return nil, err
	}
	text, cache := filepath.Join(dir, "kernel.ll"), filepath.Join(c.Dir, "cache")
	if err := os.WriteFile(text, []byte(kernel.Text()), 0o600); err != nil {
		return nil, err
	}
	defer func() { _ = os.Remove(text) }()
	c.finishing.Lock()
	defer c.finishing.Unlock()
	// Every kernel passes through one entry of the cache, which would answer with an earlier one of the same name.
	defer removeKernels(cache)
	if err := c.run(ctx, cache, "finish", text); err != nil {
		return nil, err
	}
	name := llvm.Unquote(kernel.Functions[0].Code.Name[1:])
	libraries := glob(cache, "*/*/*/*/*.so")
	made := slices.IndexFunc(libraries, func(library string) bool { return filepath.Base(library) == name+".so" })
	if made < 0 && len(libraries) != 1 { // PoCL shortens a long name
		return nil, errors.New("PoCL made no library of it")
	}
	path := filepath.Join(dir, "debug-build.so")
	if err := os.Rename(libraries[max(made, 0)], path); err != nil {
		return nil, err
	}
	return openLibrary(kernel, path, "_pocl_kernel_"+name+"_workgroup")
}

func removeKernels(cache string) {
	for _, library := range glob(cache, "*/*/*/*") {
		_ = os.RemoveAll(library) // the folder goes when the session ends
	}
}

// glob does not take the folder's own name for a pattern.
func glob(dir, pattern string) []string {
	found, _ := fs.Glob(os.DirFS(dir), pattern) // it fails only for a bad pattern
	for i, name := range found {
		found[i] = filepath.Join(dir, name)
	}
	return found
}
