package opencl

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/native"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// kernel is the library for one kernel and work-group size. It implements engine.Code.
type kernel struct {
	*native.Code
	runtime *Runtime
	source  *programSource
	loops   *workItemLoops
}

// newKernel reads the library at <kernel>/<x>-<y>-<z>…/<kernel>.so.
func newKernel(runtime *Runtime, module *symbols.Module) *kernel {
	k := &kernel{Code: runtime.native.Open(module), runtime: runtime, loops: &workItemLoops{}}
	k.source = &programSource{finder: &runtime.sources, found: map[string]*excerpt{}}
	for _, unit := range module.Debug().Units {
		if i := slices.IndexFunc(unit.Files(), func(file string) bool { return strings.HasPrefix(filepath.Base(file), "tempfile") }); i >= 0 {
			k.source.path = runtime.plan.Paths.Real(unit.Files()[i])
			k.source.text, _ = launch.ReadText(k.source.path) // with no text, no file matches
		}
	}
	size := &k.loops.size
	_, _ = fmt.Sscanf(filepath.Base(filepath.Dir(module.Path)), "%d-%d-%d", &size[0], &size[1], &size[2]) // zeros are refused later
	k.loops.function = k.FunctionAt(module.Lookup("_pocl_kernel_" + strings.TrimSuffix(filepath.Base(module.Path), ".so"))[0])
	return k
}

func (k *kernel) Line(file string, line int) []engine.Site {
	found := k.source.excerptOf(file)
	if found == nil || file == k.source.path {
		return k.Code.Line(file, line) // an included file goes by its own name
	}
	if line > found.lines {
		return nil
	}
	sites := k.Code.Line(k.source.path, line+found.above)
	for i := range sites {
		sites[i].File, sites[i].Line = file, sites[i].Line-found.above
	}
	return sites
}

func (k *kernel) Function(name string) []engine.Site {
	sites := k.Code.Function(name)
	for i, site := range sites {
		sites[i].File, sites[i].Line = k.source.userPosition(site.File, site.Line)
	}
	return sites
}

var errUnsupported = errors.New("kernel variables need PoCL 3.1")

func (k *kernel) Frames(machine *symbols.Frame, mem types.Memory) []engine.Frame {
	adjust, task, between := func(*native.Local) {}, "", false
	if !k.runtime.supported() {
		adjust = func(local *native.Local) { local.Err = errUnsupported }
	} else if function := k.FunctionAt(machine.Position()); function != nil && function == k.loops.function {
		item, err := k.loops.current(machine, mem)
		adjust = func(local *native.Local) { k.selectWorkItem(local, item, err) }
		task, between = fmt.Sprint(item), errors.Is(err, errBetweenItems)
	}
	frames := k.AdjustedFrames(machine, mem, adjust)
	for i := range frames {
		frame := &frames[i]
		frame.File, frame.Line = k.source.userPosition(frame.File, frame.Line)
		frame.Task, frame.Between = task, between
	}
	return frames
}
