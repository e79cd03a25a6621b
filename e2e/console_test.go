package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/google/go-dap"
)

// answers takes a file of expressions, each with the text that a plain run gave it. It tries them as watches, and in the console.
func (s *scenario) answers(args []string) error {
	var cases [][2]string
	err := json.Unmarshal([]byte(s.script.ReadFile(args[0])), &cases)
	if err != nil || strconv.Itoa(len(cases)) != args[1] {
		return fmt.Errorf("the oracle gave %d cases: %w", len(cases), err)
	}
	for _, pair := range cases {
		if failure := errors.Join(s.eval(pair[:]), s.console(pair[:])); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", pair[0], failure))
		}
	}
	return err
}

// lines sends a file to the console as one entry.
func (s *scenario) lines(args []string) error {
	return s.console(append([]string{s.script.ReadFile(args[0])}, args[1:]...))
}

// begins sends a line to the console, and waits only until it has printed a text.
func (s *scenario) begins(args []string) (err error) {
	s.unanswered, err = s.Send("evaluate", dap.EvaluateArguments{Expression: args[0], FrameId: s.frame.Id, Context: "repl"})
	return errors.Join(err, s.awaitOutput(args[1:]))
}

// cancel ends what begins has begun.
func (s *scenario) cancel([]string) error {
	if _, err := s.Send("cancel", dap.CancelArguments{RequestId: s.unanswered}); err != nil {
		return err
	}
	return same(fmt.Sprint(s.Await(s.unanswered, nil)), "cancelled")
}

// keep sets a variable of the script's to what the console gives.
func (s *scenario) keep(args []string) error {
	row, err := s.evaluate(args[1], "repl")
	s.script.Setenv(args[0], strings.Trim(row.Value, "'"))
	return err
}

// ended waits for a process to end.
func (s *scenario) ended(args []string) error {
	pid, err := strconv.Atoi(args[0])
	return errors.Join(err, eventually("process "+args[0]+" ended", func() bool { return !isAlive(pid) }))
}

func (s *scenario) hover(args []string) error { return s.evaluateIn("hover", args) }

func (s *scenario) selectMainThread([]string) (err error) {
	s.frames, _, err = s.Stack(s.pid)
	if err != nil || len(s.sourceFrames()) == 0 {
		return fmt.Errorf("the main thread has no frames of the user's: %w", err)
	}
	s.frame = s.sourceFrames()[0]
	return nil
}
