package numba

import (
	"slices"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/types/numba"
)

// The words of a record's header, as in agent/_dap_numba/record.py.
const (
	cookieWord = iota
	siteWord
	exceptionWord
	badIndexWord
	badLengthWord
	badAxisWord
	parentWord
	writtenWord
	headerWords
)

const scratchWords = 8

// liveCookie is in a record only between the function's prologue and its return.
const liveCookie = 0x6461706E756D6261

// record describes what one compiled function keeps on its stack.
type record struct {
	// ID is missing in version 1 of the first release, and Fast unless the function has a fast copy.
	ID     string           `json:"id"`
	Fast   *fastCode        `json:"fast"`
	Scopes []*scope         `json:"scopes"`
	Sites  []site           `json:"sites"` // numbered from 1
	Types  *numba.Catalogue `json:"types"`
	// Parent is set in a parallel loop's body. It describes the function that starts the loop.
	Parent *record `json:"parent"`
	// Scratch is the offset of some words that hold nothing from one marker to the next.
	Scratch uint64 `json:"scratch"`
	// Python repeats what the agent reports, since a core file comes without its reports.
	Python *pythonLayout `json:"python"`
}

// pythonFunction is where a Python function is written.
type pythonFunction struct {
	Name      string `json:"name"` // qualified
	File      string `json:"file"`
	FirstLine int    `json:"firstLine"`
	// Lines are those with bytecode, in order. They include the lines of inner functions.
	Lines []int `json:"lines"`
}

func (s pythonFunction) spans(line int) bool {
	return len(s.Lines) > 0 && s.FirstLine <= line && line <= s.Lines[len(s.Lines)-1]
}

// scope is a Python function within a compiled one: itself, or one that Numba inlined.
type scope struct {
	pythonFunction
	Number    int    `json:"number"`
	Caller    uint64 `json:"caller"` // the offset of the number of the site that called it
	Generator bool   `json:"generator"`
	// Free names the variables that belong to one of the Enclosing scopes.
	Free      []string   `json:"free"`
	Enclosing []int      `json:"enclosing"`
	Variables []variable `json:"variables"`
	Frozen    []struct {
		Name string `json:"name"`
		place
	} `json:"frozen"`
}

// place is a typed part of a record.
type place struct {
	Type   int    `json:"type"`
	Offset uint64 `json:"offset"`
}

type variable struct {
	Name string `json:"name"`
	// State is the offset of a word that numbers one of the States from 1, or is one of those below.
	State  uint64 `json:"state"`
	States []struct {
		place
		Refusal string `json:"refusal"` // why it cannot be set
	} `json:"states"`
	// Settable means that the code reads it from the record again once writtenWord is set.
	Settable bool `json:"settable"`
}

const (
	unbound = -iota
	changing
	letGo   // by the fast code, which may since have freed it
	notKept // through a bare loop
)

// site is a place at which the code can stop, or at which the fast code writes its record.
type site struct {
	Kind  siteKind `json:"kind"`
	Scope int      `json:"scope"`
	Line  int      `json:"line"`
	place          // of a result
	// Target is what a NaN was stored in. So many Indexes of it are in the scratch words.
	Target  string `json:"target"`
	Indexes int    `json:"indexes"`
	// A finding has a Spot. IsStored means that its line has a test of a stored NaN too.
	Check    check.Set `json:"check"`
	Spot     uint64    `json:"spot"`
	IsStored bool      `json:"isStored"`
	// Caller is the place that a place's inlined call was made from, or that of a bare loop.
	Caller int64 `json:"caller"`
	// A bare loop has Places of its own. Stale are the offsets in the record that it leaves behind.
	Places []int64  `json:"places"`
	Stale  []uint64 `json:"stale"`
}

type siteKind string

const (
	firstLine siteKind = "first"
	laterLine siteKind = "line"
	returning siteKind = "return"
	returned  siteKind = "returned" // from an inlined call
	// An exception is leaving the function: for good, or for a compiled caller that will catch it.
	uncaught siteKind = "uncaught"
	passing  siteKind = "passing"
	caught   siteKind = "caught"
	// A NaN has been stored. The code comes here only if it finds a trap on a switch, which it never runs.
	nanStored siteKind = "nan"
	nanSwitch siteKind = "nan switch"
	// These have no markers. A bare loop is one that the fast code runs without writing its record.
	inFastCode siteKind = "place"
	inBareLoop siteKind = "loop"
)

func (r *record) site(number int64) *site {
	if number < 1 || number > int64(len(r.Sites)) {
		return nil
	}
	return &r.Sites[number-1]
}

func (r *record) scope(number int) *scope {
	if i := slices.IndexFunc(r.Scopes, func(s *scope) bool { return s.Number == number }); i >= 0 {
		return r.Scopes[i]
	}
	return nil
}
