package adapter

import (
	"cmp"
	"strconv"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/types"
)

func dataFamily() family {
	return family{
		map[string]command{
			"dataBreakpointInfo": handler(stopped, dataBreakpointInfo),
			"setDataBreakpoints": handler(initialized, setDataBreakpoints),
		},
		func(c *dap.Capabilities) { c.SupportsDataBreakpoints = true },
	}
}

func dataBreakpointInfo(r *request, arguments dap.DataBreakpointInfoArguments) (any, error) {
	if r.stop.Machine == nil { // an editor asks before it opens any row's menu, so this must not fail
		return dap.DataBreakpointInfoResponseBody{Description: "only a stop in compiled code has data to watch"}, nil
	}
	node, err := namedNode(r, arguments)
	var datum *debugger.Datum
	if err == nil {
		datum, err = r.stop.Machine.Locate(cmp.Or(node.Expression(), node.Name), node.Value)
	}
	if err != nil { // the protocol wants a null id here
		return dap.DataBreakpointInfoResponseBody{Description: err.Error()}, nil
	}
	return dap.DataBreakpointInfoResponseBody{
		DataId:      strconv.Itoa(r.session.Breakpoints().Offer(datum)),
		Description: datum.Name,
		AccessTypes: []dap.DataBreakpointAccessType{"write", "readWrite"},
	}, nil
}

// namedNode takes the name for a row's or, if there is no parent, for an expression.
func namedNode(r *request, arguments dap.DataBreakpointInfoArguments) (types.Node, error) {
	if arguments.VariablesReference == 0 {
		value, err := open(r, arguments.FrameId, arguments.Name)
		if err != nil {
			return types.Node{}, err
		}
		return value.Node(r.query)
	}
	parent, err := r.stop.Container(arguments.VariablesReference)
	if err != nil {
		return types.Node{}, err
	}
	return parent.Child(r.query, arguments.Name)
}

func setDataBreakpoints(r *request, arguments dap.SetDataBreakpointsArguments) (any, error) {
	breakpoints := r.session.Breakpoints()
	requests := make([]debugger.Request, len(arguments.Breakpoints))
	for i, b := range arguments.Breakpoints {
		id, _ := strconv.Atoi(b.DataId) // no id is 0
		datum, isOffered := breakpoints.Offered(id)
		requests[i] = conditional(b.Condition, b.HitCondition)
		requests[i].Data = datum
		requests[i].Reads = b.AccessType == "readWrite"
		switch {
		case !isOffered:
			requests[i].Refusal = "A data breakpoint lasts only for the run in which it was set."
		case b.AccessType == "read":
			requests[i].Refusal = "The processor cannot watch reads alone."
		}
	}
	return describeOutcomes(r, breakpoints.SetData(requests)), nil
}
