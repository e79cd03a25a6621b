package e2e

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/testenv"
)

var switches = flag.Int("switches", 150, "how many times TestSwitching looks at its program")

// switching looks at a running program at random moments, so that its calls change copies wherever they are.
type switching struct {
	*editor
	*rand.Rand
	program    string
	invariants map[int]string // by line

	held, unavailable int
}

// TestSwitching holds every frame of every stop to what the program's comments say of its line.
func TestSwitching(t *testing.T) {
	eachSelectedStack(t, func(t *testing.T, stack testenv.Stack) {
		e, err := openEditor(client.VSCode, t.TempDir(), os.Environ())
		check(t, err)
		defer func() { check(t, e.close()) }()
		s := &switching{editor: e, Rand: rand.New(rand.NewPCG(*firstSeed, 3)), program: filepath.Join(library, "invariants.py")}
		check(t, s.readInvariants())
		check(t, e.Call("launch", map[string]any{"program": s.program, "python": stack.Python, "interpreted": false}, nil))
		check(t, s.runTo(slices.Max(slices.Collect(maps.Keys(s.invariants))))) // by which all is compiled
		for range *switches {
			from := e.frame.Line
			request, err := s.moveAtRandom()
			if err = errors.Join(err, s.checkFrames()); err != nil {
				t.Fatalf("after %s from line %d: %v", request, from, err)
			}
		}
		frames := e.sourceFrames()
		e.frame = frames[slices.IndexFunc(frames, func(frame dap.StackFrame) bool { return frame.Name == "nest" })]
		_, err = e.evaluate("stop[0] = 1", "repl")
		check(t, errors.Join(err, e.move("continue"), same(e.output["stdout"], "True\n")))
		if s.held < *switches/2 || s.unavailable > s.held/4 {
			t.Error("too little was checked")
		}
		t.Logf("%d invariants held, and %d had a value that was unavailable", s.held, s.unavailable)
	})
}

func (s *switching) readInvariants() error {
	text, err := os.ReadFile(s.program)
	s.invariants = map[int]string{}
	for i, line := range strings.Split(string(text), "\n") {
		if _, invariant, found := strings.Cut(line, "# holds "); found {
			s.invariants[i+1] = invariant
		}
	}
	return err
}

func (s *switching) runTo(line int) error {
	_, err := s.SetBreakpoints(s.program, []dap.SourceBreakpoint{{Line: line}})
	if s.frames != nil || !s.configured {
		err = errors.Join(err, s.proceed("continue"))
	}
	err = errors.Join(err, s.settle(), same(fmt.Sprint(s.frame.Line), fmt.Sprint(line)))
	_, failure := s.SetBreakpoints(s.program, nil)
	return errors.Join(err, failure)
}

func (s *switching) moveAtRandom() (request string, err error) {
	request = []string{"pause", "pause", "breakpoint", "next", "stepIn", "stepOut"}[s.IntN(6)]
	if request == "stepOut" && s.frame.Name == "nest" {
		request = "next"
	}
	if request != "pause" && request != "breakpoint" {
		return request, s.move(request)
	}
	if err := s.proceed("continue"); err != nil {
		return request, err
	}
	time.Sleep(time.Duration(2000+s.IntN(3000)) * time.Microsecond)
	if request == "pause" {
		return request, s.move("pause")
	}
	lines := slices.Sorted(maps.Keys(s.invariants))
	return request, s.runTo(lines[s.IntN(len(lines))])
}

func (s *switching) checkFrames() error {
	top := s.frame
	defer func() { s.frame = top }()
	for _, s.frame = range s.sourceFrames() {
		invariant := s.invariants[s.frame.Line]
		if invariant == "" {
			continue
		}
		switch result, err := s.evaluate(invariant, "watch"); {
		case err != nil && strings.Contains(err.Error(), "debugBuild"):
			s.unavailable++
		case err != nil || result.Value != "True":
			return fmt.Errorf("in %s on line %d, %s is %s (%w)", s.frame.Name, s.frame.Line, invariant, result.Value, err)
		default:
			s.held++
		}
	}
	return nil
}
