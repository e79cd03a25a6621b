package session

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/launch/children"
	"github.com/dap-numba/dap-numba/internal/source"
)

// offspring asks the client for a session for each child process of the program.
type offspring struct {
	client   Client
	workers  *workers
	notify   func(text string)
	plan     *launch.Plan
	listener *children.Listener
	// debugType is the editor's own name for us.
	debugType string

	ctx    context.Context
	cancel context.CancelFunc
}

// followChildren gives nil if children are not to be debugged, or cannot be.
func followChildren(s *shared, plan *launch.Plan, arguments json.RawMessage, debuggers *Debuggers, notify func(string)) *offspring {
	if !plan.SubProcess || plan.NoDebug {
		return nil
	}
	listener, err := listenForChildren(s.client, debuggers)
	if err != nil {
		notify(fmt.Sprintf("Child processes will run without debugging: %v.", err))
		return nil
	}
	var parent struct{ Type string }
	_ = json.Unmarshal(arguments, &parent) // it may not have given one
	o := &offspring{client: s.client, workers: s.workers, notify: notify, plan: plan, listener: listener, debugType: cmp.Or(parent.Type, "dap-numba")}
	o.ctx, o.cancel = context.WithCancel(s.ctx)
	s.workers.Spawn(o.listen)
	return o
}

func listenForChildren(client Client, debuggers *Debuggers) (*children.Listener, error) {
	if !client.Abilities().StartsSessions {
		return nil, errors.New("this client cannot start further sessions")
	}
	listener, err := children.Listen()
	if err != nil {
		return nil, err
	}
	if err := debuggers.FollowChildren(listener.Name()); err != nil {
		listener.Close()
		return nil, err
	}
	return listener, nil
}

func (o *offspring) listen() {
	for {
		var child children.Child
		debugger.Unlocked(o.workers, func() {
			select {
			case child = <-o.listener.Arrivals():
			case <-o.ctx.Done():
			}
		})
		if o.ctx.Err() != nil { // closing the listener lets any child go
			return
		}
		o.workers.Spawn(func() { o.adopt(child) })
	}
}

func (o *offspring) adopt(child children.Child) {
	defer child.Abandon()
	if o.ctx.Err() != nil {
		return
	}
	request := func(ctx context.Context, refused func(error)) error {
		return o.client.StartSession(ctx, o.configurationFor(child.PID), refused)
	}
	err := o.workers.ask(o.ctx, request, func(ctx context.Context) error {
		select {
		case <-child.Gone:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	if err != nil && o.ctx.Err() == nil {
		o.notify(fmt.Sprintf("Process %d runs without debugging: %v.", child.PID, err))
	}
}

func (o *offspring) configurationFor(pid int) map[string]any {
	return map[string]any{
		"type":         o.debugType,
		"request":      "attach",
		"name":         fmt.Sprint("Process ", pid),
		"processId":    pid,
		"justMyCode":   o.plan.JustMyCode,
		"interpreted":  o.plan.Interpreted,
		"checks":       append([]string{}, o.plan.Checks...),
		"debugpyPath":  o.plan.DebugpyPath,
		"pathMappings": append([]source.PathMapping{}, o.plan.PathMappings...), // never null
	}
}

// close lets every child that still waits run on. The offspring may be nil.
func (o *offspring) close() error {
	if o != nil {
		o.cancel()
		o.listener.Close()
	}
	return nil
}
