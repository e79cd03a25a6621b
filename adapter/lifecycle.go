package adapter

import (
	"encoding/json"
	"errors"

	"github.com/google/go-dap"
)

func lifecycleFamily() family {
	return family{
		map[string]command{
			"initialize":        {anyTime, initialize},
			"launch":            {initialized, launchProgram},
			"attach":            {initialized, attachToProgram},
			"restart":           handler(initialized, restart),
			"configurationDone": handler(initialized, configurationDone),
			"terminate":         handler(initialized, terminate),
			"disconnect":        handler(anyTime, disconnect),
			"cancel":            handler(anyTime, cancel),
		},
		func(c *dap.Capabilities) {
			c.SupportsConfigurationDoneRequest = true
			c.SupportsTerminateRequest = true
			c.SupportsCancelRequest = true
			c.SupportsRestartRequest = true
			c.SupportTerminateDebuggee = true
		},
	}
}

func initialize(r *request, raw json.RawMessage) (any, error) {
	if r.client.isKnown() {
		return nil, errors.New("the session is initialized already")
	}
	traits := dap.InitializeRequestArguments{LinesStartAt1: true, ColumnsStartAt1: true}
	if err := decode(raw, &traits); err != nil {
		return nil, err
	}
	r.client.introduce(traits)
	var capabilities dap.Capabilities
	for _, family := range families() {
		family.advertise(&capabilities)
	}
	r.out.raise("initialized", nil)
	return capabilities, nil
}

func launchProgram(r *request, raw json.RawMessage) (any, error) { return nil, r.session.Launch(raw) }

func attachToProgram(r *request, raw json.RawMessage) (any, error) { return nil, r.session.Attach(raw) }

func restart(r *request, given struct{ Arguments json.RawMessage }) (any, error) {
	if string(given.Arguments) == "null" {
		given.Arguments = nil
	}
	return nil, r.session.Restart(given.Arguments)
}

func configurationDone(r *request, _ struct{}) (any, error) {
	r.session.Configured()
	return nil, nil
}

func terminate(r *request, _ dap.TerminateArguments) (any, error) {
	r.session.Terminate()
	return nil, nil
}

// disconnect by default ends a launched program, and leaves an attached one.
func disconnect(r *request, arguments struct{ TerminateDebuggee *bool }) (any, error) {
	defer r.hangUp()
	switch {
	case arguments.TerminateDebuggee == nil:
		r.session.AllowCleanup()
		return nil, r.session.Close(false)
	case *arguments.TerminateDebuggee:
		return nil, r.session.Close(true)
	}
	return nil, r.session.Leave()
}

// cancel has nothing left to do, since the inbox has acted on it.
func cancel(*request, dap.CancelArguments) (any, error) { return nil, nil }
