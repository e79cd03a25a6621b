package adapter

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/dapio"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/types"
)

func dataFamily() family {
	return family{
		map[string]command{
			"dataBreakpointInfo": handler(halted, (*session).dataBreakpointInfo),
			"setDataBreakpoints": handler(initialized, (*session).setDataBreakpoints),
		},
		func(c *dap.Capabilities) { c.SupportsDataBreakpoints = true },
	}
}

type dataKey struct {
	name       string
	addr, size uint64
}

func (s *session) dataBreakpointInfo(arguments dap.DataBreakpointInfoArguments) (any, error) {
	node, err := s.namedNode(arguments)
	var datum *engine.Datum
	if err == nil {
		datum, err = s.engine.Locate(cmp.Or(node.Expression(), node.Name), node.Value)
	}
	if err != nil { // the protocol wants a null id here
		return dap.DataBreakpointInfoResponseBody{Description: err.Error()}, nil
	}
	id := s.data.add(dataKey{datum.Name, datum.Addr, datum.Type.Size()}, datum)
	return dap.DataBreakpointInfoResponseBody{
		DataId: strconv.Itoa(id), Description: datum.Name, AccessTypes: []dap.DataBreakpointAccessType{"write", "readWrite"},
	}, nil
}

func (s *session) namedNode(arguments dap.DataBreakpointInfoArguments) (types.Node, error) {
	if arguments.VariablesReference == 0 {
		return s.evaluateIn(arguments.FrameId, arguments.Name)
	}
	parent, err := s.branch(arguments.VariablesReference)
	if err != nil {
		return types.Node{}, err
	}
	child, ok := parent.node().Child(s.client.tree, arguments.Name)
	if !ok {
		return child, fmt.Errorf("there is no row named %.80q here", arguments.Name)
	}
	return child, nil
}

func (s *session) setDataBreakpoints(arguments dap.SetDataBreakpointsArguments) (any, error) {
	requests := make([]engine.Request, len(arguments.Breakpoints))
	for i, b := range arguments.Breakpoints {
		requests[i] = engine.Request{Reads: b.AccessType == "readWrite", Condition: strings.TrimSpace(b.Condition), HitCondition: strings.TrimSpace(b.HitCondition)}
		id, _ := strconv.Atoi(b.DataId) // no id is 0
		if requests[i].Data, _ = s.data.get(id); requests[i].Data == nil {
			requests[i].Refusal = "A data breakpoint lasts only for the run in which it was set."
		} else if b.AccessType == "read" {
			requests[i].Refusal = "The processor cannot watch reads alone."
		}
	}
	described := []dapio.Breakpoint{}
	for _, b := range s.engine.SetDataBreakpoints(requests) {
		described = append(described, s.describeBreakpoint(b))
	}
	return dapio.Breakpoints{Breakpoints: described}, nil
}
