// Package traps keeps what the engine has written into a process's code: traps, and the guards that spare them.
//
// Both are brought into line with what is wanted just before the process resumes, so that one step
// after another costs no writes. Only what the process has accepted is recorded as there.
package traps

import (
	"maps"
	"slices"

	"github.com/dap-numba/dap-numba/internal/backend"
)

// Addresses is a set.
type Addresses map[uint64]bool

// Add puts some in.
func (a Addresses) Add(addrs ...uint64) {
	for _, addr := range addrs {
		a[addr] = true
	}
}

// without gives, in order, those that another set lacks.
func (a Addresses) without(other Addresses) (rest []uint64) {
	for addr := range a {
		if !other[addr] {
			rest = append(rest, addr)
		}
	}
	slices.Sort(rest)
	return rest
}

// Set is the traps in a process.
type Set struct {
	process  backend.Process
	planted  Addresses
	failures map[uint64]error
	stale    bool
}

// NewSet takes a process with none.
func NewSet(process backend.Process) *Set { return &Set{process: process, planted: Addresses{}} }

// Invalidate says that what is wanted may have changed.
func (s *Set) Invalidate() { s.stale = true }

// IsStale reports whether a Sync is due.
func (s *Set) IsStale() bool { return s.stale }

// IsPlanted reports whether the process has a trap at an address.
func (s *Set) IsPlanted(addr uint64) bool { return s.planted[addr] }

// Failures says why each trap that the last Sync wanted is missing.
func (s *Set) Failures() map[uint64]error { return maps.Clone(s.failures) }

// Forget is for a new image, which has no traps.
func (s *Set) Forget() {
	clear(s.planted)
	s.failures = nil
	s.stale = true
}

// Sync plants and lifts traps. One that fails is tried again each time, but gives an error only at first.
func (s *Set) Sync(wanted Addresses) (firstFailure error) {
	for _, addr := range s.planted.without(wanted) {
		if s.process.ClearTrap(addr) == nil { // one that stays is only passed over
			delete(s.planted, addr)
		}
	}
	failures := map[uint64]error{}
	for _, addr := range wanted.without(s.planted) {
		err := s.process.SetTrap(addr)
		if err == nil {
			s.planted[addr] = true
			continue
		}
		failures[addr] = err
		if firstFailure == nil && s.failures[addr] == nil {
			firstFailure = err
		}
	}
	s.failures = failures
	s.stale = false
	return firstFailure
}
