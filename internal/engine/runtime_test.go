package engine_test

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/fake"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/internal/expr/clc"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// The user's functions are all in one file, where each has the nine lines from its first. Any other is a library's.
var firstLines = map[string]int{"main": 1, "outer": 11, "inner": 21, "worker": 31, "kernel": 41, "late": 51, "later": 51}

const (
	// The lines from here on are those of "helper", which is inlined at the line that callLine holds.
	inlinedLine = 61
	// A kernel's work-items end with lastLine, and the group at finishedLine.
	lastLine, finishedLine = 43, 44
	raiseLine              = 29
)

// everywhere is a function that each library has. Its line is the length of the library's name.
const everywhere = "everywhere"

// What the registers hold.
const (
	argument = backend.RDI // the variable n
	result   = backend.RAX
	workItem = backend.R12 // from 1
	callLine = backend.R13
)

// toy is a runtime for fake programs, and the code of their modules.
type toy struct {
	executable *fake.Executable
	file       string
	// scanning hears of each scan as it begins. One never ends unless it is cancelled.
	scanning chan struct{}
	// panics makes the next Frames do so.
	panics bool
	// built, if set, makes the next hit begin a build, which lasts until this is closed.
	built chan struct{}
}

var (
	_ engine.Runtime = (*toy)(nil)
	_ engine.Watcher = (*toy)(nil)
)

func (*toy) Watch(backend.Process)     {}
func (*toy) Watched() iter.Seq[uint64] { return slices.Values([]uint64(nil)) }

func (r *toy) Observe(_ backend.Hit, task types.Task) bool {
	built := r.built
	if built == nil {
		return false
	}
	r.built = nil
	_ = task.Run("build", func(ctx context.Context, _ func(float64)) error {
		r.scanning <- struct{}{}
		select {
		case <-built:
		case <-ctx.Done():
		}
		return nil
	})
	return false
}

func (*toy) Prepare(*launch.Plan) error { return nil }
func (*toy) Expect([]string) error      { return nil }
func (*toy) Notices() []string          { return nil }

func (*toy) Explain(_ string, _ int, ended bool) string {
	if ended {
		return "never loaded"
	}
	return "not loaded yet"
}

func (r *toy) Load(module *symbols.Module) engine.Code {
	code := &toyCode{toy: r}
	for name, addr := range r.executable.Symbols() {
		if firstLines[name] != 0 && module.Instructions(symbols.Range{Start: addr, End: addr + 1}) != nil {
			code.functions = append(code.functions, name)
		}
	}
	return code
}

type toyCode struct {
	*toy
	functions []string
}

var (
	_ engine.Code     = (*toyCode)(nil)
	_ engine.Returner = (*toyCode)(nil)
	_ engine.Raiser   = (*toyCode)(nil)
	_ engine.Guarder  = (*toyCode)(nil)
)

func linesOf(function string) (lines []int) {
	for i := range 9 {
		lines = append(lines, firstLines[function]+i, inlinedLine+i)
	}
	return lines
}

func (c *toyCode) site(function string, line int) engine.Site {
	return engine.Site{Addr: c.executable.Address(function, line), File: c.file, Line: line}
}

func (c *toyCode) Line(_ string, line int) (sites []engine.Site) {
	for _, function := range c.functions {
		if slices.Contains(linesOf(function), line) {
			sites = append(sites, c.site(function, line))
		}
	}
	return sites
}

func (c *toyCode) Function(name string) []engine.Site {
	if name == everywhere && !slices.Contains(c.functions, "main") {
		return []engine.Site{{Addr: c.site(c.functions[0], 1).Addr, Line: len(c.functions[0])}}
	}
	if !slices.Contains(c.functions, name) {
		return nil
	}
	return []engine.Site{c.site(name, firstLines[name])}
}

func (c *toyCode) Entries() (entries []uint64) {
	for _, function := range c.functions {
		entries = append(entries, c.Function(function)[0].Addr)
	}
	return entries
}

func (c *toyCode) Steps(addr uint64) (sites []uint64) {
	function, _ := c.executable.Position(addr)
	for _, line := range linesOf(function) {
		sites = append(sites, c.site(function, line).Addr)
	}
	return sites
}

func (c *toyCode) Returns(addr uint64) []uint64 {
	function, _ := c.executable.Position(addr)
	return []uint64{c.executable.Address(function, fake.ReturnLine)}
}

func (c *toyCode) Raises(filters engine.ExceptionFilters) []uint64 {
	if !filters.Raised || !slices.Contains(c.functions, "inner") {
		return nil
	}
	return []uint64{c.executable.Address("inner", raiseLine)}
}

// Guard's code never runs, since a fake thread takes no jumps.
func (c *toyCode) Guard(site uint64, _ []string) (engine.Guard, bool) {
	return engine.Guard{From: site - 5, Code: func(uint64) []byte { return []byte{0} }}, true
}

func (c *toyCode) Frames(machine *symbols.Frame, mem types.Memory) []engine.Frame {
	if c.panics {
		c.panics = false
		panic("on purpose")
	}
	function, line := c.executable.Position(machine.Position())
	if firstLines[function] == 0 {
		return nil
	}
	register := func(number uint64) uint64 {
		value, _ := machine.Register(number)
		return value
	}
	frame := engine.Frame{Name: function, File: c.file, Line: line, LineEvents: true, Language: c.evaluate}
	frame.Scopes = func() []engine.Scope {
		integer := types.NewInt("int64", int64(register(argument)))
		global := integer.Type.At(mem, c.executable.Symbols()["g"])
		return []engine.Scope{{Name: "Locals", Variables: []types.Field{{Name: "n", Value: integer}, {Name: "g", Value: global}}}}
	}
	if register(workItem) != 0 {
		frame.Task = fmt.Sprint("item ", register(workItem))
		frame.Last, frame.Finished = line == lastLine, line == finishedLine
	}
	switch {
	case line == raiseLine:
		frame.Exception = func() engine.Exception { return engine.Exception{Class: "ValueError"} }
	case line == fake.ReturnLine:
		frame.Result = func(types.Memory) types.Value { return types.NewInt("int64", int64(register(result))) }
	case line >= inlinedLine:
		helper := frame
		helper.Name, frame.Line = "helper", int(register(callLine))
		return []engine.Frame{helper, frame}
	}
	return []engine.Frame{frame}
}

// evaluate adds two expressions to the language.
func (r *toy) evaluate(task types.Task, text string, variables []types.Field) (expr.Result, error) {
	switch text {
	case "panic":
		panic("on purpose")
	case "scan":
		return expr.Result{}, task.Run("scan", func(ctx context.Context, _ func(float64)) error {
			r.scanning <- struct{}{}
			<-ctx.Done()
			return ctx.Err()
		})
	}
	return clc.Evaluate(task, text, variables)
}

func at(line int) debugger.Request { return debugger.Request{Line: line} }
