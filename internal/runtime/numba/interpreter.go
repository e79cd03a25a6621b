package numba

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dap-numba/dap-numba/internal/runtime/numba/forked"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// interpreter is the CPython in the process, as its symbols show it.
type interpreter struct {
	// modules are those that may hold it.
	modules []*symbols.Module
	// runtime is the address of _PyRuntime. It and the functions are set by the first lookUp.
	runtime   uint64
	functions forked.Python
	// probed is the layout of another process of the same Python, if hasProbed and that worked.
	probed    *pythonLayout
	hasProbed bool
}

func (i *interpreter) note(module *symbols.Module) {
	if strings.HasPrefix(strings.TrimPrefix(filepath.Base(module.Path), "lib"), "python") {
		i.modules, i.runtime = append(i.modules, module), 0
	}
}

func (i *interpreter) isLoaded() bool { return i.modules != nil }

func (i *interpreter) lookUp() (found bool) {
	for _, module := range slices.Backward(i.modules) {
		if i.runtime != 0 {
			break
		}
		at := module.Lookup("_PyRuntime", "PyThread_start_new_thread", "PyGILState_Ensure", "PyThreadState_Get",
			"PyRun_SimpleStringFlags", "PyThreadState_EnterTracing")
		if !slices.Contains(at[:5], 0) {
			i.runtime = at[0]
			i.functions = forked.Python{StartThread: at[1], TakeGIL: at[2], ThreadState: at[3], Run: at[4], StopTracing: at[5]}
		}
	}
	return i.runtime != 0
}

// layout is the agent's, which comes with Numba. Before that, or without it, another process finds it. It may be nil.
func (r *Runtime) layout(mem types.Memory) *pythonLayout {
	if r.python != nil {
		return r.python
	}
	return r.probedLayout(mem)
}

func (r *Runtime) probedLayout(mem types.Memory) *pythonLayout {
	i := &r.interpreter
	if r.agent == nil || !i.lookUp() {
		return nil
	}
	if !i.hasProbed {
		i.probed, i.hasProbed = r.probe(), true
	}
	if i.probed == nil {
		return nil
	}
	layout := *i.probed
	main, err := types.ReadUint(mem, i.runtime+layout.MainInterpreter, 8)
	if err != nil || main == 0 { // it has yet to start
		return nil
	}
	layout.Threads = main + layout.FirstThread
	return &layout
}

func (r *Runtime) probe() (layout *pythonLayout) {
	ctx, cancel := context.WithTimeout(context.Background(), outlinePatience)
	defer cancel()
	script, _ := agentFiles.ReadFile("agent/_dap_numba/cpython.py") // it is embedded
	python := r.pythonCommand(ctx, "-I", "-S", "-B", "-c", string(script)+"\nimport json; print(json.dumps(layout()))")
	if python == nil {
		return nil
	}
	python.WaitDelay = time.Second
	output, _ := python.Output() // Delve may take its exit status, so the output alone tells
	if json.Unmarshal(output, &layout) != nil {
		return nil
	}
	return layout
}

// entrance says how a copy of the process can run Python.
func (r *Runtime) entrance(mem types.Memory) (forked.Python, error) {
	layout := r.layout(mem)
	if layout != nil && layout.GIL == 0 { // an earlier release's agent
		layout = r.probedLayout(mem)
	}
	if layout == nil || !r.interpreter.lookUp() {
		return forked.Python{}, errors.New("real Python cannot be run here: this interpreter's layout is not known")
	}
	python := r.interpreter.functions
	python.Held = layout.held(r.interpreter.runtime, mem)
	return python, nil
}

// held gives the memory by which threads keep others out of the interpreter. The structures are in CPython's
// pycore_gil.h and pycore_interp_structs.h.
func (l *pythonLayout) held(runtime uint64, mem types.Memory) (held []symbols.Range) {
	const (
		gilSize  = 8 + 8 + 2*(48+40) // its flag, a count, two conditions and two mutexes
		stopSize = 24
		// The runtime's request to stop follows a lock, and has a constant among its flags.
		lockSize, isGlobal = 8, 3
	)
	add := func(start, size uint64) { held = append(held, symbols.Range{Start: start, End: start + size}) }
	add(runtime+l.GIL, gilSize)
	if l.LongerHeader == 0 {
		return held
	}
	add(runtime+l.StopTheWorld, stopSize)
	add(runtime+l.StopAllWorlds, lockSize+isGlobal)
	add(runtime+l.StopAllWorlds+lockSize+isGlobal+1, stopSize-isGlobal-1)
	p := &pythonReader{pythonLayout: l, mem: mem}
	for state := range p.threadStates() {
		if uint32(p.word(state+l.Attached)) != 0 {
			add(state+l.Attached, 4)
		}
	}
	return held
}
