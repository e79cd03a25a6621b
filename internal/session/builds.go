package session

import "github.com/dap-numba/dap-numba/internal/debugger"

// KeepDebugBuild has calls leave optimised code, or lets them go back to it.
func (c *Control) KeepDebugBuild(always bool) {
	if optimiser, optimises := c.native.(debugger.Optimiser); optimises {
		optimiser.KeepDebugBuild(always)
	}
}
