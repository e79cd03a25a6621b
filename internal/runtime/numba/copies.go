package numba

import (
	"slices"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/debugger/inspect"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/runtime/numba/forked"
	"github.com/dap-numba/dap-numba/types"
)

var _ engine.Extender = (*Runtime)(nil)

// The Origins of our frames.
type (
	// interpretedOrigin is the address of the interpreter's frame.
	interpretedOrigin uint64
	// compiledOrigin is the first of some calls in a record.
	compiledOrigin struct {
		*activation
		calls []position
	}
	// stockOrigin has variables that cannot be read, so no name in it can be given a meaning.
	stockOrigin struct{}
)

// Extend implements engine.Extender: it lets a frame run Python, in a copy of the process.
func (r *Runtime) Extend(call engine.Call) engine.Extension {
	subject := forked.Subject{
		Call:   call,
		Python: func() (forked.Python, error) { return r.entrance(call.Memory) },
		Caller: func() uint64 { return r.callerOf(call) },
	}
	switch origin := call.Origin.(type) {
	case compiledOrigin:
		subject.Compiled = &forked.Compiled{Locate: origin.locate, Names: origin.names}
	case interpretedOrigin:
		if r.plan.CoreFile != "" {
			return nil
		}
	case stockOrigin:
		return nil
	default:
		if call.Own == nil || !r.interpreter.isLoaded() {
			return nil
		}
	}
	return r.copies.NewFrame(subject)
}

// Wrote implements engine.Extender.
func (r *Runtime) Wrote(data []byte, addr uint64) { r.copies.Wrote(data, addr) }

// callerOf gives the innermost of the user's interpreted frames outside a call. For a worker of a parallel loop, that is
// on the thread which began the loop. For any other thread with none, as a kernel's, it is on the main thread.
func (r *Runtime) callerOf(call engine.Call) uint64 {
	if own, ok := call.Origin.(interpretedOrigin); ok {
		return uint64(own)
	}
	thread, outside := call.Thread, uint64(0)
	origin, isCompiled := call.Origin.(compiledOrigin)
	switch {
	case len(call.Interpreted(thread)) > 0:
		outside = call.Machine.CFA
	case !isCompiled:
		thread = call.Process.PID()
	case origin.parent() != nil:
		thread = ownerOfStack(call.Process, origin.parent().addr)
	}
	calls := slices.DeleteFunc(call.Interpreted(thread), func(c engine.InterpretedCall) bool { return c.StackAddr < outside })
	if len(calls) == 0 {
		return 0
	}
	nearest := max(slices.IndexFunc(calls, func(c engine.InterpretedCall) bool { return !c.Library }), 0)
	frame, _ := calls[nearest].Origin.(interpretedOrigin)
	return uint64(frame)
}

// ownerOfStack gives the thread whose stack pointer is nearest below an address, or 0.
func ownerOfStack(process backend.Process, addr uint64) (owner int) {
	nearest := uint64(0)
	for _, thread := range process.Threads() {
		registers, err := process.Registers(thread)
		if err == nil && nearest < registers.SP() && registers.SP() <= addr {
			owner, nearest = thread, registers.SP()
		}
	}
	return owner
}

// locate reads the variables as for the client, but with their addresses.
func (o compiledOrigin) locate(mem types.Memory) []types.Field {
	located := *o.activation
	located.record, located.mem = o.locating(), mem
	return inspect.Visible(located.scopes(o.calls))
}

func (r *record) locating() *record {
	if r == nil {
		return nil
	}
	twin := *r
	twin.Types, twin.Parent = r.Types.Locating(), r.Parent.locating()
	return &twin
}

func (o compiledOrigin) names() []string {
	names := slices.Clone(o.calls[0].Free)
	for _, v := range o.calls[0].Variables {
		names = append(names, v.Name)
	}
	return names
}
