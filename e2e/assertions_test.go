package e2e

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/go-dap"
)

func same(got, want string) error {
	if got != want {
		return fmt.Errorf("got %s, want %s", got, want)
	}
	return nil
}

// like compares with a text or, after a tilde, with a pattern.
func like(got, want string) error {
	pattern, isPattern := strings.CutPrefix(want, "~")
	if isPattern && regexp.MustCompile(pattern).MatchString(got) {
		return nil
	}
	return same(got, want)
}

// at takes a marker and, optionally, the file that the frame must name.
func (s *scenario) at(args []string) error {
	if s.frames == nil {
		return fmt.Errorf("the program is not stopped\n%s", s.transcript())
	}
	file := s.fileOf(s.frame)
	if len(args) > 1 {
		if err := same(file, s.script.MkAbs(args[1])); err != nil {
			return err
		}
	}
	line, err := s.lineOf(file, args[0])
	if err != nil {
		return fmt.Errorf("stopped in %s: %w", s.frame.Name, err)
	}
	return same(fmt.Sprint("line ", s.frame.Line), fmt.Sprint("line ", line))
}

func (s *scenario) reason(args []string) error { return same(s.stop.Reason, strings.Join(args, " ")) }

// stack takes NAME or NAME@marker for each frame with a source.
func (s *scenario) stack(args []string) error {
	var got []string
	for i, frame := range s.sourceFrames() {
		got = append(got, frame.Name)
		if i >= len(args) {
			continue
		}
		if _, marker, ok := strings.Cut(args[i], "@"); ok {
			if line, _ := s.lineOf(s.fileOf(frame), "@"+marker); line != frame.Line {
				marker = strconv.Itoa(frame.Line)
			}
			got[i] += "@" + marker
		}
	}
	if *intel { // its runtime sometimes runs a group on the host's own thread, whose calls then follow
		got = got[:min(len(got), len(args))]
	}
	return same(strings.Join(got, " "), strings.Join(args, " "))
}

func (s *scenario) exception(args []string) error {
	var info dap.ExceptionInfoResponseBody
	if err := s.Call("exceptionInfo", dap.ExceptionInfoArguments{ThreadId: s.stop.ThreadId}, &info); err != nil {
		return err
	}
	if err := same(s.stop.Reason+" "+info.ExceptionId, "exception "+args[0]); err != nil {
		return err
	}
	return like(info.Description, args[1])
}

// breakpoint takes a marker or a name, then verified [MARKER], or pending or failed with a message.
func (s *scenario) breakpoint(args []string) error {
	b := s.breakpoints[s.requested[args[0]]]
	state := b.Reason
	if b.Verified {
		state = "verified"
	}
	switch {
	case state != args[1]:
		return fmt.Errorf("it is %s: %s", state, b.Message)
	case len(args) < 3:
		return nil
	case !b.Verified:
		return like(b.Message, args[2])
	}
	line, err := s.lineOf(b.Source.Path, args[2])
	if err != nil {
		return err
	}
	return same(strconv.Itoa(b.Line), strconv.Itoa(line))
}

// awaitOutput waits until a running program has printed something, or until it has come in another category.
func (s *scenario) awaitOutput(args []string) error {
	category := "stdout"
	if len(args) > 1 {
		category = args[1]
	}
	return s.until(func() bool { return strings.Contains(s.output[category], args[0]) })
}

// printed makes a category's output so far the script's stdout.
func (s *scenario) printed(args []string) error {
	_, err := fmt.Fprint(s.script.Stdout(), s.output[args[0]])
	return err
}

func (s *scenario) exits(args []string) error {
	if !s.terminated || s.exitCode == nil {
		return fmt.Errorf("the program has not exited: it is in %s, on line %d (%s)", s.frame.Name, s.frame.Line, s.stop.Description)
	}
	if err := same(strconv.Itoa(*s.exitCode), args[0]); err != nil {
		return fmt.Errorf("%w\n%s", err, s.transcript())
	}
	return nil
}

func (s *scenario) value(args []string) error {
	row, _, err := s.find(args[0])
	if err == nil {
		err = like(row.Value, args[1])
	}
	if err != nil || strings.HasPrefix(row.Name, "(return)") {
		return err
	}
	return s.checkExpression(row)
}

// open takes a scope, then the name of a row at each level. It lists the last one's rows in stdout.
func (s *scenario) open(args []string) error {
	row, err := s.scope(args[0])
	for _, name := range args[1:] {
		if err == nil {
			row, _, err = s.child(row, name)
		}
	}
	if err != nil {
		return err
	}
	rows, err := s.leaves(row)
	for _, child := range rows {
		_, _ = fmt.Fprintf(s.script.Stdout(), "%s = %s\n", child.Name, child.Value)
	}
	return err
}

func (s *scenario) typeOf(args []string) error {
	row, _, err := s.find(args[0])
	if err != nil {
		return err
	}
	return like(row.Type, args[1])
}

func (s *scenario) rows(args []string) error {
	row, _, err := s.find(args[0])
	if err != nil {
		return err
	}
	rows, err := s.expand(row)
	if err != nil {
		return err
	}
	return like(names(rows), strings.Join(args[1:], " "))
}

// eachItem takes a count and some expressions. It continues to so many stops, each of a work-item of
// its own, in which every expression must be 1.
func (s *scenario) eachItem(args []string) error {
	count, _ := strconv.Atoi(args[0])
	seen := map[string]bool{}
	for range count {
		if err := s.move("continue"); err != nil {
			return err
		}
		id, _, err := s.find("Work-item/get_global_id")
		if err != nil || seen[id.Value] {
			return errors.Join(err, fmt.Errorf("after %d work-items came %s", len(seen), id.Value))
		}
		seen[id.Value] = true
		for _, expression := range args[1:] {
			if err := s.eval([]string{expression, "1"}); err != nil {
				return fmt.Errorf("%s in %s: %w", expression, id.Value, err)
			}
		}
	}
	return nil
}

func (s *scenario) eval(args []string) error    { return s.evaluateIn("watch", args) }
func (s *scenario) console(args []string) error { return s.evaluateIn("repl", args) }

func (s *scenario) evaluateIn(context string, args []string) error {
	row, err := s.evaluate(args[0], context)
	if err != nil || len(args) == 1 {
		return err
	}
	return like(row.Value, args[1])
}
