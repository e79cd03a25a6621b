package engine_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/fake"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/session"
	"github.com/dap-numba/dap-numba/internal/session/sessiontest"
	"github.com/dap-numba/dap-numba/types"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// bench is the engine in a session, on a fake process.
type bench struct {
	*sessiontest.Driver
	toy     *toy
	process *flakyProcess
	main    string
	started bool
	stop    debugger.Event
}

// flakyProcess fails when it is told to.
type flakyProcess struct {
	*fake.Process
	refusedTrap   atomic.Uint64
	panicsNextRun atomic.Bool
	// ignoresInterrupts stands for a program that blocks their signal.
	ignoresInterrupts atomic.Bool
	interrupts        atomic.Int32
}

func (p *flakyProcess) Interrupt() {
	p.interrupts.Add(1)
	if !p.ignoresInterrupts.Load() {
		p.Process.Interrupt()
	}
}

func (p *flakyProcess) SetTrap(addr uint64) error {
	if addr == p.refusedTrap.Load() {
		return errors.New("no room")
	}
	return p.Process.SetTrap(addr)
}

func (p *flakyProcess) Continue() (backend.Stop, error) {
	if p.panicsNextRun.Swap(false) {
		panic("on purpose")
	}
	return p.Process.Continue()
}

// prepare builds a program, whose functions "late" and "later" are in libraries of those names.
func prepare(t *testing.T, functions fake.Functions) *bench {
	t.Parallel()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	program := fake.Program{Functions: fake.Functions{}, Libraries: map[string]fake.Functions{}, Globals: []string{"g", "h", "quit"}}
	for name, function := range functions {
		if strings.HasPrefix(name, "late") {
			program.Libraries[name] = fake.Functions{name: function}
		} else {
			program.Functions[name] = function
		}
	}
	executable, failure := fake.Build(dir, program)
	b := &bench{main: filepath.Join(dir, "main")}
	b.toy = &toy{executable: executable, file: filepath.Join(dir, "main.toy"), scanning: make(chan struct{}, 8)}
	b.Driver = sessiontest.New(t, b.debuggers)
	b.Must(errors.Join(err, failure, os.WriteFile(b.toy.file, []byte(strings.Repeat("\n", 70)), 0o600)))
	return b
}

func (b *bench) debuggers(host debugger.Host, plan *launch.Plan, _ backend.Launcher) (*session.Debuggers, error) {
	b.process = &flakyProcess{Process: b.toy.executable.Launch()}
	native, err := engine.Launch(host, plan, []engine.Runtime{b.toy}, func(backend.Command) (backend.Process, error) { return b.process, nil })
	return &session.Debuggers{Native: native, Interpreter: debugger.None{}}, err
}

// debug launches a program.
func debug(t *testing.T, functions fake.Functions) *bench {
	b := prepare(t, functions)
	b.Launch(map[string]any{"program": b.main})
	return b
}

// attach leaves a program that the session must not end.
func attach(t *testing.T, functions fake.Functions) *bench {
	b := prepare(t, functions)
	b.Launch(map[string]any{"processId": 1 << 24}) // which no real process can have
	return b
}

func (b *bench) breakAt(requests ...debugger.Request) []*debugger.Breakpoint {
	return b.Break(b.toy.file, requests...)
}

func (b *bench) watchG(request debugger.Request) *debugger.Breakpoint {
	request.Data = &debugger.Datum{Name: "g", Type: types.NewInt("int64", 0).Type, Addr: b.toy.executable.Symbols()["g"]}
	return b.Watch(request)[0]
}

// resume does not wait. The first starts the program.
func (b *bench) resume() {
	b.Helper()
	if b.started {
		b.Resume()
		return
	}
	b.started = true
	b.Start()
}

// await checks the next stop, which is written as its reason and the user's frames: "step inner:21 main:2".
// The program's end is "exited" and its status.
func (b *bench) await(want string) {
	b.Helper()
	stop, stopped := b.Await()
	news := b.News()
	got := "lost"
	b.stop = stop
	if stopped {
		got = strings.Join(append([]string{string(stop.Reason)}, b.stack(stop.Thread)...), " ")
	} else if len(news) > 0 {
		got = news[len(news)-1]
	}
	if got != want {
		b.Fatalf("got %q, want %q\nconsole: %q", got, want, b.Console())
	}
}

func (b *bench) stack(thread int) (calls []string) {
	b.Query(func(_ *session.Control, q *debugger.Query) {
		frames, err := q.Stop.Stack(q, thread)
		b.Must(err)
		for _, frame := range frames {
			if frame.File != "" {
				calls = append(calls, fmt.Sprint(frame.Name, ":", frame.Line))
			}
		}
	})
	return calls
}

func (b *bench) run(want string) {
	b.Helper()
	b.resume()
	b.await(want)
}

func (b *bench) step(kind debugger.StepKind, want string) {
	b.Helper()
	b.BeginStep(debugger.Step{Kind: kind})
	b.await(want)
}

func (b *bench) over(want string) { b.Helper(); b.step(debugger.StepOver, want) }
func (b *bench) in(want string)   { b.Helper(); b.step(debugger.StepIn, want) }
func (b *bench) out(want string)  { b.Helper(); b.step(debugger.StepOut, want) }

// runTo stops at a line, and leaves no breakpoint.
func (b *bench) runTo(line int, want string) {
	b.Helper()
	b.breakAt(at(line))
	b.run("breakpoint " + want)
	b.breakAt()
}

// local checks a row of the innermost frame's Locals.
func (b *bench) local(name, want string) {
	b.Helper()
	b.Query(func(_ *session.Control, q *debugger.Query) {
		b.Helper()
		environment, err := q.Stop.Environment(q, 0)
		b.Must(err)
		scopes, err := environment.Scopes(q)
		b.Must(err)
		rows, err := scopes[0].Container.Variables(q, types.Page{})
		b.Must(err)
		i := slices.IndexFunc(rows, func(row debugger.Variable) bool { return row.Name == name })
		if i < 0 || rows[i].Value != want {
			b.Fatalf("want %s = %s among %v", name, want, rows)
		}
	})
}

func (b *bench) console(want ...string) {
	b.Helper()
	if diff := cmp.Diff(want, b.Console()); diff != "" {
		b.Errorf("the console differs:\n%s", diff)
	}
}

func (b *bench) status(breakpoint *debugger.Breakpoint, want debugger.Status) {
	b.Helper()
	got := b.Status(breakpoint)
	got.File = ""
	if got != want {
		b.Errorf("breakpoint %d is %+v, want %+v", breakpoint.ID, got, want)
	}
}

// lines is a function that does nothing on some lines.
func lines(numbers ...int) fake.Function {
	return func(t *fake.Thread) {
		for _, number := range numbers {
			t.Line(number)
		}
	}
}

// calling is a function that calls another on its first line, and has one more.
func calling(first int, callee string) fake.Function {
	return func(t *fake.Thread) {
		t.Line(first)
		t.Call(callee)
		t.Line(first + 1)
	}
}

// counting passes line 2 with n from 1 to a limit.
func counting(limit uint64) fake.Functions {
	return fake.Functions{"main": func(t *fake.Thread) {
		t.Line(1)
		for n := range limit {
			t.Registers[argument] = n + 1
			t.Line(2)
		}
		t.Line(3)
	}}
}

// inStep has two workers, with n of 1 and 2, which run a function instruction for instruction.
func inStep(worker fake.Function) fake.Functions {
	return fake.Functions{
		"main":   func(t *fake.Thread) { t.Join(t.Start("worker", 1), t.Start("worker", 2)) },
		"worker": worker,
	}
}

// spinning stays on a line, once it has come there, until release.
func spinning(line int) fake.Function {
	return func(t *fake.Thread) {
		t.Line(line)
		t.Set("h", 1)
		for t.Get("quit") == 0 {
			t.Idle()
		}
		t.Line(line + 1)
	}
}

// awaitSpin returns once the program has come to the line of a spinning function.
func (b *bench) awaitSpin() {
	for flag := uint64(0); flag == 0; {
		flag, _ = types.ReadUint(b.process, b.toy.executable.Symbols()["h"], 8)
	}
}

func (b *bench) release() {
	b.Must(b.process.WriteMemory([]byte{1}, b.toy.executable.Symbols()["quit"]))
}
