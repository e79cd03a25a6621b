package numba

import "github.com/dap-numba/dap-numba/internal/engine"

// halting is a call of breakpoint(). Its marker is a line's, but it is no line event.
const halting siteKind = "breakpoint"

var _ engine.Halter = (*code)(nil)

// Halts implements engine.Halter.
func (c *code) Halts() []uint64 {
	return addresses(c.functions, func(m marker) bool { return m.Kind == halting })
}
