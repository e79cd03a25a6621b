package numba

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/engine"
)

// poll is what can happen between the fast code's tests of one flag and its next test. If the flag is up,
// the marked copy runs that stretch.
type poll struct {
	// Sites are ranges of numbers, each without its end.
	Sites [][2]int64 `json:"sites"`
	// Callees are the ids of the functions that it may lead to. Indirect means that it may lead to any.
	Callees  []string `json:"callees"`
	Indirect bool     `json:"indirect"`
	// Loses means that the fast code lets go of a local. Raises means that it does so on the way to an exception.
	Loses  bool `json:"loses"`
	Raises bool `json:"raises"`
}

// The first flag is for exceptions, and the second for the whole function.
const exceptionFlag, anythingFlag = 0, 1

// attention is what is wanted of one function.
type attention struct {
	sites      []int64
	exceptions bool
}

// Route implements engine.Router. Callers run their marked copies too, so that they can be set, and stepped back to.
func (r *Runtime) Route(process backend.Process, codes iter.Seq[engine.Code], wanted engine.Wanted) (err error) {
	attentions := map[*function]attention{}
	lookedAt, hasBreakpoint := map[string]bool{}, map[string]bool{}
	var split []*function
	for each := range codes {
		own, _ := each.(*code)
		if own == nil {
			continue
		}
		for _, f := range own.functions {
			paid := f.attention(wanted.Traps)
			if paid.sites != nil {
				lookedAt[f.record.ID] = true
			}
			if paid.sites != nil && slices.ContainsFunc(f.markers, func(m marker) bool { return wanted.Breakpoints[m.addr] }) {
				hasBreakpoint[f.record.ID] = true
			}
			if f.flags != 0 {
				split, attentions[f] = append(split, f), paid
			}
		}
	}
	for _, f := range split {
		flags := f.record.Fast.flags(attentions[f], lookedAt, wanted.Everywhere)
		r.explainKeeping(f, hasBreakpoint)
		if !bytes.Equal(flags, f.raised) {
			err = errors.Join(err, process.Patch(flags, f.flags))
			f.raised = flags
		}
	}
	return err
}

// explainKeeping says once that a breakpoint has changed when memory is freed.
func (r *Runtime) explainKeeping(f *function, hasBreakpoint map[string]bool) {
	fast := f.record.Fast
	if r.hasExplainedKeeping || !fast.FreesEarly || len(fast.Polls) <= anythingFlag {
		return
	}
	if hasBreakpoint[f.record.ID] || fast.Polls[anythingFlag].leadsTo(hasBreakpoint) {
		r.hasExplainedKeeping = true
		r.notices = append(r.notices, fmt.Sprintf("While %s leads to a breakpoint, its arrays stay alive until it returns, for Locals. "+
			`Otherwise, with "debugBuild": "auto", each is freed after its last use.`, f.name()))
	}
}

func (f *function) name() string {
	if i := slices.IndexFunc(f.markers, marker.isLine); i >= 0 {
		return plainName(f.markers[i].scope.Name)
	}
	return "a function"
}

func (p poll) leadsTo(functions map[string]bool) bool {
	return p.Indirect && len(functions) > 0 || slices.ContainsFunc(p.Callees, func(id string) bool { return functions[id] })
}

func (f *function) attention(traps map[uint64]bool) (paid attention) {
	for _, m := range f.markers {
		switch {
		case !traps[m.addr]:
		case m.Kind == uncaught || m.Kind == passing || m.Kind == caught:
			paid.exceptions = true
		default:
			paid.sites = append(paid.sites, m.number)
		}
	}
	slices.Sort(paid.sites)
	return paid
}

func (c *fastCode) flags(paid attention, lookedAt map[string]bool, everywhere bool) []byte {
	isReached := func(p poll) bool {
		return p.leadsTo(lookedAt) ||
			slices.ContainsFunc(p.Sites, func(part [2]int64) bool {
				next, _ := slices.BinarySearch(paid.sites, part[0])
				return next < len(paid.sites) && paid.sites[next] < part[1]
			})
	}
	keepsLocals := len(c.Polls) > anythingFlag && isReached(c.Polls[anythingFlag])
	flags := make([]byte, len(c.Polls))
	for i, p := range c.Polls {
		if everywhere && i != exceptionFlag || isReached(p) || p.Loses && keepsLocals || p.Raises && paid.exceptions {
			flags[i] = 1
		}
	}
	return flags
}
