package fake_test

import (
	"strconv"
	"syscall"
	"testing"

	"go.uber.org/goleak"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/conformance"
	"github.com/dap-numba/dap-numba/internal/backend/fake"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestConformance(t *testing.T) {
	conformance.RunSimulated(t, func(t *testing.T, program string, args ...string) (backend.Process, map[string]uint64) {
		executable, err := fake.Build(t.TempDir(), fake.Program{Functions: withMain(mains[program]), Globals: []string{"calls", "quit", "indirect"}})
		if err != nil {
			t.Fatal(err)
		}
		symbols := executable.Symbols()
		symbols["after_push"] = executable.Address("hit", 1)
		return executable.Launch(args...), symbols
	})
}

// These do what the suite's C programs do.
var mains = map[string]fake.Function{"basic": basic, "faults": faults, "threads": threads, "children": children}

func withMain(main fake.Function) fake.Functions {
	return fake.Functions{
		"main": main,
		"hit": func(t *fake.Thread) {
			t.Line(1)
			t.Set("calls", t.Get("calls")+1)
		},
		"done":      func(*fake.Thread) {},
		"on_signal": func(t *fake.Thread) { t.Call("hit") },
		"on_fault":  func(t *fake.Thread) { t.Exit(9) },
		"wild":      func(t *fake.Thread) { t.Store(64, 1) },
		"overflow":  func(t *fake.Thread) { t.Call("overflow") },
		"some":      func(t *fake.Thread) { some(t, t.Registers[backend.RDI]) },
		"spin":      func(t *fake.Thread) { untilQuit(t, func() { t.Call("hit") }) },
		"churn":     func(t *fake.Thread) { untilQuit(t, func() { t.Join(t.Start("some", 0)) }) },
		"idle":      func(t *fake.Thread) { untilQuit(t, t.Idle) },
		"replace":   func(t *fake.Thread) { t.Exec("leaf") },
	}
}

func untilQuit(t *fake.Thread, do func()) {
	for t.Get("quit") == 0 {
		do()
	}
}

func some(t *fake.Thread, count uint64) {
	for i := range count {
		t.Registers[backend.RDI] = i + 1
		t.Call("hit")
	}
}

func basic(t *fake.Thread) {
	switch t.Args()[0] {
	case "handler":
		t.Handle(syscall.SIGUSR1, "on_signal")
		t.Raise(syscall.SIGUSR1)
		t.Exit(int(t.Get("calls")))
	case "indirect":
		t.CallAt(t.Get("indirect"))
		t.Exit(0)
	case "sleep":
		untilQuit(t, t.Idle)
		t.Exit(7)
	}
	some(t, 3)
	number, _ := strconv.Atoi(t.Args()[1])
	if t.Args()[0] == "raise" {
		t.Raise(syscall.Signal(number))
	}
	t.Exit(number)
}

func faults(t *fake.Thread) {
	switch t.Args()[0] {
	case "handled":
		t.Handle(syscall.SIGSEGV, "on_fault")
	case "restored":
		t.Handle(syscall.SIGSEGV, "on_fault")
		t.Handle(syscall.SIGSEGV, "")
	case "abort":
		t.Raise(syscall.SIGABRT)
	case "sent":
		t.Raise(syscall.SIGSEGV)
	case "overflow":
		t.Call("overflow")
	case "thread-overflow":
		t.Join(t.Start("overflow", 0))
	}
	t.Call("wild")
}

func threads(t *fake.Thread) {
	start := func(count int, function string) (started []*fake.Thread) {
		for i := range count {
			started = append(started, t.Start(function, uint64(i%5)))
		}
		return started
	}
	switch t.Args()[0] {
	case "waves":
		for range 20 {
			t.Join(start(16, "some")...)
		}
	case "churn":
		churners := start(3, "churn")
		some(t, 200)
		t.Set("quit", 1)
		t.Join(churners...)
	default:
		t.Join(start(3, "spin")...)
	}
	t.Call("done")
}

func children(t *fake.Thread) {
	t.Call("hit")
	switch t.Args()[0] {
	case "exec":
		t.Call("replace")
	case "exec-threads":
		t.Start("idle", 0)
		t.Call("replace")
	case "exec-worker":
		t.Join(t.Start("idle", 0), t.Start("replace", 0))
	case "exec-missing":
		t.Call("hit")
	}
	t.Exit(42)
}
