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

// attention is what is wanted of one function.
type attention struct {
	sites      []int64
	exceptions bool
}

// Route implements engine.Router. Callers run their marked copies too, so that they can be set, and stepped back to.
func (r *Runtime) Route(process backend.Process, codes iter.Seq[engine.Code], wanted engine.Wanted) (err error) {
	attentions := map[*function]attention{}
	lookedAt := map[string]bool{}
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
			if f.flags != 0 {
				split, attentions[f] = append(split, f), paid
			}
		}
	}
	for _, f := range split {
		flags := f.record.Fast.flags(attentions[f], lookedAt, wanted.Everywhere)
		r.explainKeeping(f, wanted.Breakpoints)
		if !bytes.Equal(flags, f.raised) {
			err = errors.Join(err, process.Patch(flags, f.flags))
			f.raised = flags
		}
	}
	return err
}

// explainKeeping says once that a breakpoint has changed when memory is freed.
func (r *Runtime) explainKeeping(f *function, breakpoints map[uint64]bool) {
	if r.hasExplainedKeeping || !f.record.Fast.FreesEarly {
		return
	}
	if i := slices.IndexFunc(f.markers, func(m marker) bool { return m.isLine() && breakpoints[m.addr] }); i >= 0 {
		r.hasExplainedKeeping = true
		r.notices = append(r.notices, fmt.Sprintf("While %s has a breakpoint, its arrays stay alive until it returns, for Locals. "+
			`Without one, and with "debugBuild": "auto", each is freed after its last use.`, plainName(f.markers[i].scope.Name)))
	}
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
	const raised, anything = 0, 1 // the first flag is for exceptions, and the second for the whole function
	isReached := func(p poll) bool {
		return p.Indirect && len(lookedAt) > 0 ||
			slices.ContainsFunc(p.Callees, func(id string) bool { return lookedAt[id] }) ||
			slices.ContainsFunc(p.Sites, func(part [2]int64) bool {
				next, _ := slices.BinarySearch(paid.sites, part[0])
				return next < len(paid.sites) && paid.sites[next] < part[1]
			})
	}
	keepsLocals := len(c.Polls) > anything && isReached(c.Polls[anything])
	flags := make([]byte, len(c.Polls))
	for i, p := range c.Polls {
		if everywhere && i != raised || isReached(p) || p.Loses && keepsLocals || p.Raises && paid.exceptions {
			flags[i] = 1
		}
	}
	return flags
}
