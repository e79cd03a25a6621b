package adapter

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/launch/children"
	"github.com/dap-numba/dap-numba/internal/launch/peer"
	"github.com/dap-numba/dap-numba/internal/launch/terminal"
	"github.com/dap-numba/dap-numba/internal/source"
)

// reply is the client's response to a request of ours.
type reply struct {
	To      int    `json:"request_seq"`
	Success bool   `json:"success"`
	Message string `json:"message"`
}

// clientPatience is how long a client may take to open a terminal or a session.
const clientPatience = 2 * time.Minute

// ask sends a request, and steps aside until wait returns. wait's context ends if the client refuses.
func (s *session) ask(command string, arguments any, wait func(context.Context) error) error {
	number, err := s.out.Request(command, arguments)
	if err != nil {
		return err
	}
	ctx, refuse := context.WithCancelCause(s.ctx)
	defer refuse(nil)
	ctx, stop := context.WithTimeoutCause(ctx, clientPatience, errors.New("the editor took too long"))
	defer stop()
	s.awaited[number] = refuse
	defer delete(s.awaited, number)
	s.aside(func() { err = wait(ctx) })
	if err != nil || s.ctx.Err() != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

func (s *session) deliver(response reply) {
	if refuse := s.awaited[response.To]; refuse != nil && !response.Success {
		refuse(errors.New(cmp.Or(response.Message, "the editor refused")))
	}
}

func (s *session) openTerminal(arguments launch.Arguments) error {
	if !s.client.hasTerminals || s.options.Launcher == "" {
		listener{s}.Notice("This client has no terminal. The program writes to the debug console, and its standard input is empty.")
		return nil
	}
	socket, err := peer.Listen()
	if err != nil {
		return err
	}
	defer func() { _ = socket.Close() }()
	request := dap.RunInTerminalRequestArguments{Kind: "integrated", Title: "dap-numba", Args: []string{s.options.Launcher, "terminal", socket.Addr().String()}}
	if arguments.Console == "externalTerminal" {
		request.Kind = "external"
	}
	var opened *terminal.Terminal
	err = s.ask("runInTerminal", request, func(ctx context.Context) (err error) {
		opened, err = terminal.Accept(ctx, socket)
		return err
	})
	if s.terminal = opened; err != nil {
		return fmt.Errorf("cannot start the program in a terminal: %w", err)
	}
	return nil
}

func (s *session) followChildren() {
	if !s.plan.SubProcess || s.plan.NoDebug {
		return
	}
	err := errors.New("this client cannot start further sessions")
	if s.client.startsSessions {
		s.children, err = children.Listen()
	}
	if err == nil {
		err = s.python.FollowChildren(s.children.Name())
	}
	if err != nil {
		listener{s}.Notice(fmt.Sprintf("Child processes will run without debugging: %v.", err))
	}
}

// adopt asks for a session of the child's own.
func (s *session) adopt(child children.Child) {
	defer child.Abandon()
	var parent struct{ Type string }
	_ = json.Unmarshal(s.arguments, &parent) // the type is the editor's own name for us, if it gave one
	configuration := map[string]any{
		"type": cmp.Or(parent.Type, "dap-numba"), "request": "attach", "name": fmt.Sprint("Process ", child.PID), "processId": child.PID,
		"justMyCode": s.plan.JustMyCode, "interpreted": s.plan.Interpreted, "debugpyPath": s.plan.DebugpyPath,
		"pathMappings": append([]source.PathMapping{}, s.plan.PathMappings...),
	}
	err := s.ask("startDebugging", dap.StartDebuggingRequestArguments{Request: "attach", Configuration: configuration}, func(ctx context.Context) error {
		select {
		case <-child.Gone:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	if err != nil && s.ctx.Err() == nil {
		listener{s}.Notice(fmt.Sprintf("Process %d runs without debugging: %v.", child.PID, err))
	}
}
