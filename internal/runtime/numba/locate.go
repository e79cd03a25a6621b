package numba

import "github.com/dap-numba/dap-numba/internal/engine"

var _ engine.Locator = (*code)(nil)

// Locate knows only the markers, where lines begin. The optimiser may have put any line's code between them.
func (c *code) Locate(addr uint64) (engine.Site, bool) {
	if f := c.functionAt(addr); f != nil {
		for _, site := range sites([]*function{f}, func(m marker) bool { return m.addr == addr }) {
			return site, true
		}
	}
	return engine.Site{}, false
}
