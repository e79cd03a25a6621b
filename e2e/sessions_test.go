package e2e

import (
	"encoding/json"
	"errors"
	"os/exec"
	"strings"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/cli/client"
)

func (s *scenario) environment() (environment []string) {
	for _, name := range []string{"PATH", "HOME", "TMPDIR", "PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "OCL_ICD_VENDORS", "GORACE"} {
		if value := s.script.Getenv(name); value != "" {
			environment = append(environment, name+"="+value)
		}
	}
	return environment
}

func (s *scenario) profile() client.Profile { return s.script.Value(profileKey{}).(client.Profile) }

// useAdapter begins a session with the adapter that a command runs.
func (s *scenario) useAdapter(args []string) error {
	adapter := exec.Command("/usr/bin/env", args...)
	adapter.Dir, adapter.Env = s.script.MkAbs("."), s.environment()
	return s.begin(startEditor(adapter, s.profile()))
}

func (s *scenario) connect(args []string) error {
	conn, err := dial(args[0])
	if err != nil {
		return err
	}
	return s.begin(newEditor(client.Connect(conn, s.profile())))
}

func (s *scenario) begin(e *editor, err error) error {
	if err != nil {
		return err
	}
	s.editor, s.requested = e, map[string]int{}
	e.onRequest = func(request client.Message) error {
		var arguments struct {
			dap.RunInTerminalRequestArguments
			Configuration json.RawMessage
		}
		err := json.Unmarshal(request.Arguments, &arguments)
		if request.Command == "runInTerminal" {
			err = errors.Join(err, s.startJob(arguments.Args))
		} else {
			e.children = append(e.children, arguments.Configuration)
		}
		return errors.Join(err, e.Answer(request, struct{}{}, ""))
	}
	return nil
}

// enterChild waits for the adapter to ask for another session, and makes that the current one.
func (s *scenario) enterChild([]string) error {
	parent := s.editor
	if err := parent.until(func() bool { return len(parent.children) > 0 }); err != nil {
		return err
	}
	configuration := parent.children[0]
	parent.children, s.parents = parent.children[1:], append(s.parents, parent)
	if err := s.useAdapter([]string{binary}); err != nil {
		return err
	}
	return s.Call("attach", configuration, nil)
}

// disconnect goes back to the parent's session, if there is one.
func (s *scenario) disconnect([]string) (err error) {
	if s.editor != nil {
		err, s.editor = s.close(), nil
	}
	if last := len(s.parents) - 1; last >= 0 {
		s.editor, s.parents = s.parents[last], s.parents[:last]
	}
	return err
}

func (s *scenario) launch(args []string) error { return s.Call("launch", s.keys("launch", args), nil) }
func (s *scenario) attach(args []string) error { return s.Call("attach", s.keys("attach", args), nil) }

func (s *scenario) restart([]string) error {
	s.frames = nil
	if err := s.Call("restart", nil, nil); err != nil {
		return err
	}
	return s.settle()
}

// keys takes the program, then keys as NAME=JSON or NAME=TEXT.
func (s *scenario) keys(request string, args []string) map[string]any {
	keys := map[string]any{"type": "dap-numba", "request": request, "cwd": s.script.MkAbs("."), "python": s.script.Getenv("PYTHON")}
	for _, arg := range args {
		switch name, value, isKey := strings.Cut(arg, "="); {
		case !isKey:
			keys["program"] = s.script.MkAbs(arg)
		case json.Valid([]byte(value)):
			keys[name] = json.RawMessage(value)
		default:
			keys[name] = value
		}
	}
	return keys
}
