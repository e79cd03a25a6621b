package engine

import (
	"maps"

	"github.com/dap-numba/dap-numba/internal/engine/traps"
)

// Halter is Code that can ask for a stop itself, with a call that its language has for that.
type Halter interface {
	// Halts gives the addresses at which it does.
	Halts() []uint64
}

// addHalts brings the addresses that always stop the program up to date, and asks for traps there.
func (p *parts) addHalts(wanted traps.Addresses) {
	clear(p.halts)
	for code := range p.target.Modules.AllCode() {
		if halter, ok := code.(Halter); ok {
			p.halts.Add(halter.Halts()...)
		}
	}
	maps.Copy(wanted, p.halts)
}
