package target

// Locator is Code that knows the lines of its instructions.
type Locator interface {
	// Locate fails for an instruction that belongs to no line, or of which that is not certain.
	Locate(addr uint64) (Site, bool)
}

func (t *Target) locate(addr uint64) (Site, bool) {
	locator, ok := t.Modules.Code(t.Modules.Index().ModuleAt(addr)).(Locator)
	if !ok {
		return Site{}, false
	}
	return locator.Locate(addr)
}

// Beginnings gives the addresses at which the functions with a name begin.
func (t *Target) Beginnings(name string) (addrs []uint64) {
	for code := range t.Modules.AllCode() {
		for _, site := range code.Function(name) {
			addrs = append(addrs, site.Addr)
		}
	}
	return addrs
}
