package engine

// trapSet is what the process holds. It is brought into line with what is wanted just before the
// process resumes, so that one step after another costs no writes.
type trapSet struct {
	planted map[uint64]bool
	raises  map[uint64]bool // those for exceptions
	stale   bool
}

// refreshTraps has them brought up to date soon, even if the program is running.
func (e *Engine) refreshTraps() {
	e.traps.stale = true
	if e.state == Running {
		e.process.Interrupt()
	}
}

func (e *Engine) syncTraps() {
	if !e.traps.stale || e.index == nil {
		return
	}
	wanted, raises := map[uint64]bool{}, map[uint64]bool{}
	for addr := range e.index.Hooks() {
		wanted[addr] = true
	}
	e.syncWatches()
	e.syncInterest()
	if !e.terminating {
		for _, watcher := range runtimesThatAre[Watcher](e) {
			for addr := range watcher.Watched() {
				wanted[addr] = true
			}
		}
		for addr := range e.exceptionTraps() {
			wanted[addr], raises[addr] = true, true
		}
		for addr := range e.stepTraps() {
			wanted[addr] = true
		}
		e.syncGuards(wanted)
		for addr := range e.breakpoints.indexed() {
			wanted[addr] = true
		}
	}
	var failure error
	for addr := range e.traps.planted {
		if !wanted[addr] {
			_ = e.process.ClearTrap(addr) // a trap that stays is only passed over
		}
	}
	for addr := range wanted {
		if !e.traps.planted[addr] {
			if err := e.process.SetTrap(addr); err != nil {
				failure = err
			}
		}
	}
	if failure != nil {
		e.noticef("A breakpoint or step may be missed: %v", failure)
	}
	e.traps = trapSet{planted: wanted, raises: raises}
}
