package engine

import "github.com/dap-numba/dap-numba/internal/debugger"

var _ debugger.Optimiser = (*Engine)(nil)

// KeepDebugBuild implements debugger.Optimiser, for the code of each Router.
func (e *Engine) KeepDebugBuild(always bool) {
	e.keepsDebugBuild = always
	e.runner.replant()
}
