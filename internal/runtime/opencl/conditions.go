package opencl

import (
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/expr/condition/kernel"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/debugbuild"
)

var _ engine.Guarder = (*debugBuild)(nil)

// Guard implements engine.Guarder.
func (b *debugBuild) Guard(trap uint64, conditions []string) (engine.Guard, bool) {
	site := b.byTrap[trap]
	if site == nil {
		return engine.Guard{}, false
	}
	visible := map[string]kernel.Variable{}
	for _, variable := range b.Visible(site) {
		visible[variable.Name] = b.placeOf(variable)
	}
	filter, ok := kernel.Compile(kernel.Site{
		Trap:    trap,
		Program: b.namesAt(site),
		Lookup: func(name string) (kernel.Variable, bool) {
			variable, ok := visible[name]
			return variable, ok
		},
	}, conditions)
	return engine.Guard{From: trap - debugbuild.TrapOffset, Code: filter}, ok
}

// placeOf gives no type to a variable that a filter cannot read.
func (b *debugBuild) placeOf(variable *debugbuild.Variable) kernel.Variable {
	switch {
	case variable.IsIndirect:
		return kernel.Variable{}
	case variable.Space == debugbuild.Local:
		return kernel.Variable{Base: kernel.Group, Offset: variable.Offset, Type: variable.Type}
	case variable.Space == debugbuild.Constant:
		data := b.library.Constants[variable]
		if data.Bytes == nil {
			return kernel.Variable{}
		}
		return kernel.Variable{Base: kernel.Absolute, Offset: b.origin + data.Addr, Type: variable.Type}
	}
	place := kernel.Variable{Base: kernel.Item, Offset: variable.Offset, Type: variable.Type}
	if variable.Parameter == 0 && variable.Assignment == debugbuild.Whole {
		place.State = variable.StateOffset
	}
	return place
}
