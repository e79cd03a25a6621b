// Package check names the checks that find a program's faults, and describes what they find.
package check

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"strings"
)

// Set is some checks, or just one. The agent's checks/names.py has the same bits.
type Set uint32

// The checks.
const (
	Race Set = 1 << iota
	Bounds
	Uninitialized
	Barrier
	Overflow
	NaN
	Inf
	NegativeIndex

	// Default is those for which a correct program has no finding.
	Default = Race | Bounds | Uninitialized | Barrier
	All     = NegativeIndex<<1 - 1
)

// Kind is how a check is known to users.
type Kind struct {
	// Name is for a flag, a launch key or an exception filter.
	Name string
	// Class stands for it where an exception has its class, and Label in a menu.
	Class, Label string
	// Fault is what it finds.
	Fault string
}

// kinds is in the order of the bits.
var kinds = []Kind{
	{"race", "Race", "Races", "two iterations of a prange loop, or two work-items, touch the same data and one writes"},
	{"bounds", "OutOfBounds", "Out of Bounds", "an access lies outside its array or buffer"},
	{"uninitialized", "Uninitialized", "Uninitialized Reads", "a value that was never set is used"},
	{"barrier", "DivergentBarrier", "Divergent Barriers", "only some of a group's work-items reach a barrier"},
	{"overflow", "Overflow", "Integer Overflow", "signed arithmetic wraps, or an integer does not fit where it is stored"},
	{"nan", "NaN", "NaN", "compiled code makes its first NaN"},
	{"inf", "Infinity", "Infinity", "compiled code makes its first infinity"},
	{"negative-index", "NegativeIndex", "Negative Indexes", "a computed index is negative, and wraps round"},
}

// Named gives a check, or 0.
func Named(name string) Set {
	at := slices.IndexFunc(kinds, func(kind Kind) bool { return kind.Name == name })
	if at < 0 {
		return 0
	}
	return 1 << at
}

// Parse takes the names of checks, and also "default" and "all".
func Parse(names []string) (set Set, err error) {
	for _, name := range names {
		switch name = strings.TrimSpace(name); {
		case name == "default":
			set |= Default
		case name == "all":
			set |= All
		case Named(name) == 0:
			return 0, fmt.Errorf("there is no check named %.40q: choose from %s, default and all", name, All)
		default:
			set |= Named(name)
		}
	}
	return set, nil
}

// Has reports whether any of some checks is in the set.
func (s Set) Has(checks Set) bool { return s&checks != 0 }

// Each gives the checks one at a time.
func (s Set) Each() iter.Seq[Set] {
	return func(yield func(Set) bool) {
		for one := Race; one <= All; one <<= 1 {
			if s.Has(one) && !yield(one) {
				return
			}
		}
	}
}

// Kind is for a set of one.
func (s Set) Kind() Kind { return kinds[bits.TrailingZeros32(uint32(s))] }

// Names is the opposite of Parse.
func (s Set) Names() []string {
	names := []string{}
	for one := range s.Each() {
		names = append(names, one.Kind().Name)
	}
	return names
}

func (s Set) String() string { return strings.Join(s.Names(), ", ") }
