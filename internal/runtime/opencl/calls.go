package opencl

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/dap-numba/dap-numba/internal/expr/clc"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/debugbuild"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/layer"
	"github.com/dap-numba/dap-numba/types"
)

// programNames implements clc.Program.
type programNames struct {
	*debugbuild.Names
	parsed *parsedProgram
}

func (b *debugBuild) namesAt(site *debugbuild.Site) programNames {
	return programNames{b.NamesAt(site), b.parsed}
}

func (n programNames) Function(name string) (clc.Function, bool) {
	helper, ok := n.parsed.Helper(name)
	if !ok {
		return clc.Function{}, false
	}
	if n.parsed.helpers[name] == nil {
		n.parsed.helpers[name] = &callableHelper{Helper: helper, parsed: n.parsed}
	}
	return clc.Function{Parameters: helper.Parameters, Call: n.parsed.helpers[name].call}, true
}

// callableHelper is built at its first call.
type callableHelper struct {
	*debugbuild.Helper
	parsed *parsedProgram

	building sync.Mutex
	library  *debugbuild.Library
}

func (h *callableHelper) call(task types.Task, arguments [][]byte) (result types.Value, err error) {
	if h.parsed.built.Origin == layer.FromLink {
		return nil, errors.New("it cannot be called, since its program was linked from parts")
	}
	if h.Refusal != nil {
		return nil, fmt.Errorf("it cannot be called, since %w", h.Refusal)
	}
	err = task.Run("Calling "+h.Name, func(ctx context.Context, _ func(float64)) error {
		library, err := h.build(ctx)
		if err != nil {
			return err
		}
		result, err = h.Call(ctx, h.parsed.compiler, library, arguments)
		return err
	})
	return result, err
}

func (h *callableHelper) build(ctx context.Context) (library *debugbuild.Library, err error) {
	h.building.Lock()
	defer h.building.Unlock()
	if h.library != nil {
		return h.library, nil
	}
	if err := h.parsed.checkIncludesNow(); err != nil {
		return nil, err
	}
	h.library, err = h.Build(ctx, h.parsed.compiler, *h.parsed.built, h.parsed.sources[0].path)
	return h.library, err
}
