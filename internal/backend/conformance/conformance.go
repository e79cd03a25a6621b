// Package conformance tests an implementation of package backend on small C programs.
package conformance

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/procfs"
)

// Run runs the whole suite, one process at a time. It needs a C compiler.
func Run(t *testing.T, launch backend.Launcher, attach func(pid int) (backend.Process, error)) {
	s := &system{launch: launch, attach: attach, dir: build(t)}
	s.suite = suite{start: s.startProgram}
	s.run(t)
	t.Run("streams, arguments and environment", s.surroundings)
	t.Run("unrunnable program", s.unrunnable)
	t.Run("the end of a mapping", s.mappingEnd)
	t.Run("attach and detach", s.attachAndDetach)
	t.Run("an exit during a detach", s.exitDuringDetach)
	t.Run("children", s.children)
	t.Run("signals during stops", s.signalsDuringStops)
	t.Run("the main thread leaves first", func(t *testing.T) { s.countHits(t, "orphan") })
	t.Run("suspension", s.suspension)
	t.Run("a late thread's overflow", s.lateOverflow)
}

// RunSimulated runs all that does not ask the operating system about the process. launch must give one
// that does what a program in the folder programs does, and the addresses of its symbols.
func RunSimulated(t *testing.T, launch func(t *testing.T, program string, args ...string) (backend.Process, map[string]uint64)) {
	s := &suite{start: func(t *testing.T, program string, args ...string) *debuggee {
		process, symbols := launch(t, program, args...)
		return enter(t, process, symbols)
	}}
	s.run(t)
}

func (s *suite) run(t *testing.T) {
	t.Run("traps", s.traps)
	t.Run("adjacent traps", s.adjacentTraps)
	t.Run("memory", s.memory)
	t.Run("signals", s.signals)
	t.Run("faults", s.faults)
	t.Run("added code", s.addedCode)
	t.Run("watches", s.watches)
	t.Run("killed while stopped", s.killedWhileStopped)
	t.Run("close", s.close)
	t.Run("threads that end during a stop", func(t *testing.T) { s.countHits(t, "waves") })
	t.Run("nonstop thread creation", func(t *testing.T) { s.countHits(t, "churn") })
	t.Run("step moves one thread", s.step)
	t.Run("pause an idle program", s.pauseIdle)
	t.Run("pauses among hits", s.pausesAmongHits)
	t.Run("exec", s.exec)
}

func (s *system) surroundings(t *testing.T) {
	command := s.command(t, "basic", "echo", "a=b é")
	command.Env, command.Dir = []string{"GREETING=hello"}, t.TempDir()
	open := func(name, text string) *os.File {
		path := filepath.Join(command.Dir, name)
		must(t, os.WriteFile(path, []byte(text), 0o600))
		file, err := os.OpenFile(path, os.O_RDWR, 0)
		must(t, err)
		t.Cleanup(func() { must(t, file.Close()) })
		return file
	}
	command.Stdin, command.Stdout, command.Stderr = open("in", "typed"), open("out", ""), open("err", "")
	s.startCommand(t, command).finish(0, nil)
	for file, want := range map[*os.File]string{
		command.Stdout: "a=b é|hello|" + command.Dir + "|typed",
		command.Stderr: "to stderr",
	} {
		got, err := os.ReadFile(file.Name())
		must(t, err)
		expect(t, file.Name(), string(got), want)
	}
}

func (s *system) unrunnable(t *testing.T) {
	for program, cause := range map[string]string{"absent": "no such file", "basic.c": "permission denied"} {
		if _, err := s.launch(s.command(t, program)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("launching %s: error %v, want %q", program, err, cause)
		}
	}
}

func (s *suite) traps(t *testing.T) {
	d := s.start(t, "basic", "exit", "5")
	d.trap("hit", "hit")
	for call := range uint64(2) {
		hit := d.next().Hits[0]
		expect(t, "hit", hit, backend.Hit{Thread: d.PID(), Addr: d.symbols["hit"]})
		registers := d.registers(hit.Thread)
		expect(t, "pc", registers.PC(), hit.Addr)
		expect(t, "argument", registers[backend.RDI], call+1)
	}
	must(t, d.ClearTrap(d.symbols["hit"]))
	must(t, d.ClearTrap(d.symbols["hit"]))
	d.finish(5, nil)
}

func (s *suite) adjacentTraps(t *testing.T) {
	d := s.start(t, "basic", "exit", "0")
	d.trap("hit", "after_push")
	for range 3 {
		expect(t, "first trap", d.next().Hits[0].Addr, d.symbols["hit"])
		expect(t, "second trap", d.next().Hits[0].Addr, d.symbols["after_push"])
	}
	d.finish(0, nil)
}

func (s *suite) memory(t *testing.T) {
	d := s.start(t, "basic", "exit", "0")
	before, after := make([]byte, 64), make([]byte, 64)
	must(t, d.ReadMemory(before, d.symbols["hit"]))
	d.trap("hit")
	must(t, d.ReadMemory(after, d.symbols["hit"]))
	expect(t, "code reads the same under a trap", bytes.Equal(before, after), true)
	must(t, d.WriteMemory(before[:4], d.symbols["hit"]))
	expect(t, "hits after a write over the trap", len(d.next().Hits), 1)

	expect(t, "reading the null page fails", d.ReadMemory(after, 16) != nil, true)
}

func (s *system) mappingEnd(t *testing.T) {
	d := s.start(t, "basic", "exit", "0")
	after := make([]byte, 64)
	mappings, err := procfs.Mappings(d.PID())
	must(t, err)
	for _, mapping := range mappings {
		if mapping.Path == "[stack]" {
			expect(t, "reading past a mapping's end fails", d.ReadMemory(after, mapping.End-8) != nil, true)
		}
	}
}

func (s *suite) signals(t *testing.T) {
	s.start(t, "basic", "handler").finish(1, nil)
	expect(t, "signal", s.start(t, "basic", "raise", "12").finish(140, nil), syscall.SIGUSR2)
	d := s.start(t, "basic", "sleep")
	must(t, d.Signal(syscall.SIGTERM))
	d.finish(143, nil)
}

func (s *suite) killedWhileStopped(t *testing.T) {
	d := s.start(t, "threads", "spin")
	d.trap("hit")
	d.next()
	must(t, d.Signal(syscall.SIGKILL))
	d.finish(137, nil)
}

func (s *suite) close(t *testing.T) {
	d := s.start(t, "threads", "spin")
	d.trap("hit")
	d.next()
	must(t, d.Close())
	expect(t, "threads left", len(d.Threads())+len(procfs.Threads(d.PID())), 0)
}
