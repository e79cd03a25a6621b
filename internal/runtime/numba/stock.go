package numba

import (
	"path/filepath"
	"slices"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/expr/python"
	"github.com/dap-numba/dap-numba/internal/runtime/native"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

const stockNotice = "This process was not started with `dap-numba exec`. Its Numba functions show only their names; " +
	"those compiled with debug=True have lines and breakpoints too. None has variables."

// stock is code with Numba's own debug information, of which only the lines can be trusted.
type stock struct{ *native.Code }

var _ engine.Code = stock{}

func (r *Runtime) stockCode(module *symbols.Module) engine.Code {
	isPython := func(file string) bool { return filepath.Ext(file) == ".py" }
	if r.agent != nil && r.unsupported == "" || !slices.ContainsFunc(module.Debug().Units, func(unit *symbols.Unit) bool { return slices.ContainsFunc(unit.Files(), isPython) }) {
		return nil
	}
	return stock{r.native.Open(module)}
}

func (s stock) Frames(machine *symbols.Frame, mem types.Memory) []engine.Frame {
	frames := s.Code.Frames(machine, mem)
	for i := range frames {
		if isInstalled(frames[i].File) {
			frames[i] = engine.Frame{Name: frames[i].Name}
		} else if frames[i].Scopes != nil {
			frames[i].Origin = stockOrigin{}
			frames[i].Language, frames[i].Scopes = python.Evaluate, func() []engine.Scope {
				missing := types.Unavailable{Reason: "Numba's own debug information misplaces them; start the program with dap-numba exec"}
				return []engine.Scope{{Name: "Locals", Variables: []types.Field{{Name: "(variables)", Value: missing}}}}
			}
		}
	}
	return frames
}
