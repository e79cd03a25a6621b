package delve

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/dap-numba/dap-numba/internal/backend/procfs"
)

// trapOwner is a set: one address can hold the caller's trap and one of ours.
type trapOwner uint8

const (
	ownerCaller trapOwner = 1 << iota
	ownerEntry            // the entry point of a new image
	ownerFault            // the handler of a signal that a fault raises
	ownerGuard            // just before a system call that makes a child or replaces the image
)

// All traps share one logical breakpoint, because Delve visits every logical one at each resume.
const logicalID = 1

func (p *process) SetTrap(addr uint64) error   { return p.addTrap(addr, ownerCaller) }
func (p *process) ClearTrap(addr uint64) error { return p.removeTrap(addr, ownerCaller) }

func (p *process) addTrap(addr uint64, owner trapOwner) error {
	if p.traps[addr] == 0 {
		if err := p.plant(addr); err != nil {
			return err
		}
	}
	p.traps[addr] |= owner
	return nil
}

func (p *process) removeTrap(addr uint64, owner trapOwner) error {
	if p.traps[addr]&owner == 0 {
		return nil
	}
	if p.traps[addr] &^= owner; p.traps[addr] != 0 {
		return nil
	}
	delete(p.traps, addr)
	return p.lift(addr)
}

func (p *process) plant(addr uint64) error {
	p.planted.Lock()
	defer p.planted.Unlock()
	trap, err := p.target.SetBreakpoint(logicalID, addr, proc.UserBreakpoint, nil)
	if err != nil {
		return fmt.Errorf("cannot set a trap at %#x: %w", addr, err)
	}
	p.planted.at[addr] = trap
	return nil
}

func (p *process) lift(addr uint64) error {
	p.planted.Lock()
	defer p.planted.Unlock()
	if err := p.target.ClearBreakpoint(addr); err != nil {
		if procfs.Memory(p.pid).ReadAnyMemory(make([]byte, 1), addr) == nil {
			return err
		}
		delete(p.target.Breakpoints().M, addr) // its code was unmapped
	}
	delete(p.planted.at, addr)
	return nil
}

// forgetTraps is for when their memory is gone.
func (p *process) forgetTraps() {
	p.planted.Lock()
	defer p.planted.Unlock()
	clear(p.planted.at)
	clear(p.traps)
	clear(p.standing)
	clear(p.target.Breakpoints().M)
}

// eachTrap plants or lifts every trap, leaving the table as it is. One failure does not keep it from the rest.
func (p *process) eachTrap(action func(addr uint64) error) (err error) {
	for _, addr := range slices.Sorted(maps.Keys(p.traps)) {
		err = errors.Join(err, action(addr))
	}
	return err
}
