package conformance

import (
	"debug/elf"
	"embed"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/dap-numba/dap-numba/internal/backend"
)

//go:embed programs
var programs embed.FS

// suite is the checks that any process can take.
type suite struct {
	// start runs a program to its entry point.
	start func(t *testing.T, program string, args ...string) *debuggee
}

// system adds those for a process that the operating system runs.
type system struct {
	suite
	launch backend.Launcher
	attach func(pid int) (backend.Process, error)
	dir    string // holds the built programs
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// build compiles the programs at fixed addresses, so that their symbols need no relocating.
func build(t *testing.T) string {
	dir := t.TempDir()
	sources, err := fs.Sub(programs, "programs")
	must(t, err)
	must(t, os.CopyFS(dir, sources))
	for _, arguments := range [][]string{
		{"basic.c", "-o", "basic"},
		{"faults.c", "-o", "faults"},
		{"signals.c", "-o", "signals"},
		{"threads.c", "-o", "threads"},
		{"children.c", "-o", "children"},
		{"children.c", "-o", "children-static", "-static"},
	} {
		compiler := exec.CommandContext(t.Context(), "cc", append(arguments, "-no-pie", "-pthread")...)
		compiler.Dir = dir
		if output, err := compiler.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	return dir
}

// debuggee is a process whose every failure fails the test.
type debuggee struct {
	backend.Process
	t       *testing.T
	symbols map[string]uint64
}

func (s *system) command(t *testing.T, program string, args ...string) backend.Command {
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	must(t, err)
	t.Cleanup(func() { _ = null.Close() })
	path := filepath.Join(s.dir, program)
	return backend.Command{Path: path, Args: append([]string{path}, args...), Stdin: null, Stdout: null, Stderr: null}
}

func (s *system) startProgram(t *testing.T, program string, args ...string) *debuggee {
	return s.startCommand(t, s.command(t, program, args...))
}

func (s *system) startCommand(t *testing.T, command backend.Command) *debuggee {
	process, err := s.launch(command)
	must(t, err)
	return control(t, process, command.Path)
}

func control(t *testing.T, process backend.Process, path string) *debuggee {
	file, err := elf.Open(path)
	must(t, err)
	symbols, err := file.Symbols()
	must(t, errors.Join(err, file.Close()))
	addresses := map[string]uint64{}
	for _, symbol := range symbols {
		addresses[symbol.Name] = symbol.Value
	}
	return enter(t, process, addresses)
}

func enter(t *testing.T, process backend.Process, symbols map[string]uint64) *debuggee {
	t.Cleanup(func() { must(t, process.Close()) })
	d := &debuggee{Process: process, t: t, symbols: symbols}
	if stop := d.next(); !stop.NewImage {
		t.Fatalf("first stop = %+v, want a new image", stop)
	}
	return d
}

func (d *debuggee) trap(symbols ...string) {
	for _, symbol := range symbols {
		must(d.t, d.SetTrap(d.symbols[symbol]))
	}
}

func (d *debuggee) next() backend.Stop {
	d.t.Helper()
	stop, err := d.Continue()
	must(d.t, err)
	return stop
}

// finish runs to the end, showing each stop to visit, checks the exit code, and gives the signal.
func (d *debuggee) finish(code int, visit func(backend.Stop)) syscall.Signal {
	d.t.Helper()
	for {
		stop, err := d.Continue()
		if exit, ok := errors.AsType[*backend.Exit](err); ok {
			expect(d.t, "exit code", exit.Code, code)
			return exit.Signal
		}
		must(d.t, err)
		if visit == nil {
			d.t.Fatalf("unexpected stop %+v", stop)
		}
		visit(stop)
	}
}

func (d *debuggee) registers(thread int) backend.Registers {
	registers, err := d.Registers(thread)
	must(d.t, err)
	return registers
}

func (d *debuggee) calls() int { return d.word("calls") }

func (d *debuggee) word(symbol string) int {
	var word [8]byte
	must(d.t, d.ReadMemory(word[:], d.symbols[symbol]))
	return int(binary.LittleEndian.Uint64(word[:]))
}

func (d *debuggee) tellToQuit() { must(d.t, d.WriteMemory([]byte{1}, d.symbols["quit"])) }

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}
