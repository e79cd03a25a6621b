package delve

import (
	"fmt"

	"github.com/go-delve/delve/pkg/proc"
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
	if _, err := p.target.SetBreakpoint(logicalID, addr, proc.UserBreakpoint, nil); err != nil {
		return fmt.Errorf("cannot set a trap at %#x: %w", addr, err)
	}
	return nil
}

func (p *process) lift(addr uint64) error {
	err := p.target.ClearBreakpoint(addr)
	if err != nil && p.ReadMemory(make([]byte, 1), addr) != nil {
		delete(p.target.Breakpoints().M, addr) // its code was unmapped
		return nil
	}
	return err
}

// eachTrap plants or lifts every trap, leaving the table as it is.
func (p *process) eachTrap(action func(addr uint64) error) error {
	for addr := range p.traps {
		if err := action(addr); err != nil {
			return err
		}
	}
	return nil
}
