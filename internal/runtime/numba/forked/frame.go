// Package forked runs real Python at a stop in compiled code, in a copy of the process.
//
// A frame gets a copy when something first needs one, and it ends with the stop. Nothing that happens in it
// reaches the program, except that an assignment's bytes are carried over from here. The copy's half is in the
// folder _dap_numba_copy.
package forked

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"golang.org/x/sync/semaphore"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/debugger/inspect"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// Python is how a copy enters the program's interpreter.
type Python struct {
	// The addresses of PyThread_start_new_thread, PyGILState_Ensure, PyThreadState_Get and PyRun_SimpleStringFlags.
	StartThread, TakeGIL, ThreadState, Run uint64
	// StopTracing is PyThreadState_EnterTracing, or 0.
	StopTracing uint64
	// Held is the memory that says that a thread is in the interpreter. Zeros there say that none is.
	Held []symbols.Range
}

// Subject is a frame that a copy can stand for. Its functions are called only to make one.
type Subject struct {
	engine.Call
	Python func() (Python, error)
	// Caller gives the address of the nearest interpreted frame, which may be the subject's own, or 0.
	Caller func() uint64
	// Compiled is nil unless it is a frame of Numba's.
	Compiled *Compiled
}

// Compiled is the variables of a frame of Numba's.
type Compiled struct {
	// Locate gives those that are bound, as numba.Located values.
	Locate func(types.Memory) []types.Field
	// Names has all of them, since one that is unbound still hides a global.
	Names func() []string
}

type kind int

const (
	compiled kind = iota
	interpreted
	// foreign is in another language, and runs Python only after a "!".
	foreign
)

// Copies are those that live. The zero value has none.
type Copies struct{ live map[*replica]bool }

// Wrote keeps them in step with the program.
func (c *Copies) Wrote(data []byte, addr uint64) {
	for r := range c.live {
		if !r.isWriting {
			r.isStale = true
			_ = r.overwrite(data, addr) // memory that is still shared needs no help
		}
	}
}

// Frame evaluates from memory where it can, and otherwise in a copy.
type Frame struct {
	Subject
	kind    kind
	copies  *Copies
	turn    *semaphore.Weighted // one request at a time talks to the copy
	replica *replica            // nil until it is needed
}

var _ engine.Extension = (*Frame)(nil)

// NewFrame makes no copy yet.
func (c *Copies) NewFrame(subject Subject) *Frame {
	if c.live == nil {
		c.live = map[*replica]bool{}
	}
	f := &Frame{Subject: subject, kind: foreign, copies: c, turn: semaphore.NewWeighted(1)}
	if subject.Compiled != nil {
		f.kind = compiled
	} else if subject.Own == nil {
		f.kind = interpreted
	}
	return f
}

var identifier = regexp.MustCompile(`[\pL_][\pL\pN_]*`)

// mentionsMade reports whether a text may name something of the console's, which only the copy knows.
func (f *Frame) mentionsMade(text string) bool {
	return f.replica != nil && slices.ContainsFunc(identifier.FindAllString(text, -1), func(name string) bool {
		return slices.Contains(f.replica.made, name)
	})
}

// Python would raise these too, and a watch that fails at every step should not cost a copy.
var finalErrors = regexp.MustCompile(`^(IndexError: index|KeyError|ZeroDivisionError|unavailable:)`)

func isFinal(text string, err error) bool {
	_, _, isAssignment := expr.SplitAssignment(text)
	return errors.Is(err, debugger.ErrCancelled) || !isAssignment && finalErrors.MatchString(err.Error())
}

// either tries an evaluation from memory, and then in the copy. In a foreign frame it is the first, unless a "!" says otherwise.
func either[T any](f *Frame, text string, fromMemory func() (T, error), inCopy func(text string) (T, error)) (result T, err error) {
	if f.kind == interpreted || f.kind == compiled && f.mentionsMade(text) {
		return inCopy(text)
	}
	result, err = fromMemory()
	python, isPython := f.pythonIn(text)
	if err == nil || !isPython || isFinal(text, err) {
		return result, err
	}
	result, failure := inCopy(python)
	if missing, ok := errors.AsType[unavailable](failure); ok {
		return result, fmt.Errorf("%w (and %w)", err, missing.error)
	}
	return result, failure
}

// pythonIn gives the Python that a text is, if it is any.
func (f *Frame) pythonIn(text string) (string, bool) {
	if f.kind != foreign {
		return text, true
	}
	return strings.CutPrefix(strings.TrimSpace(text), "!")
}

// Scopes implements debugger.Environment.
func (f *Frame) Scopes(q *debugger.Query) ([]debugger.Scope, error) {
	if f.kind == interpreted {
		return []debugger.Scope{
			{Name: "Locals", IsLocals: true, Container: scope{object{frame: f}, "Locals"}},
			{Name: "Globals", Container: scope{object{frame: f}, "Globals"}},
		}, nil
	}
	scopes, err := f.Own.Scopes(q)
	for i := 0; i < len(scopes) && f.kind == compiled; i++ {
		scopes[i].Container = settable{scopes[i].Container, f}
	}
	return scopes, err
}

// Evaluate implements debugger.Environment.
func (f *Frame) Evaluate(q *debugger.Query, text string, purpose debugger.Purpose) (debugger.Variable, error) {
	fromMemory := func() (debugger.Variable, error) {
		shown, err := f.Own.Evaluate(q, text, purpose)
		if f.kind == compiled {
			shown = f.withSetting(shown)
		}
		return shown, err
	}
	q.Style.Width = inspect.Width(purpose)
	inCopy := func(text string) (debugger.Variable, error) { return f.run(q, actionFor(purpose), text) }
	python, isPython := f.pythonIn(text)
	// To the evaluator from memory, a new line is a space, and "!" is C's operator.
	isForCopy := f.kind == foreign || strings.Contains(strings.TrimSpace(text), "\n")
	switch {
	case purpose == debugger.ForHover && f.kind != interpreted:
		return fromMemory()
	case purpose == debugger.ForConsole && isPython && isForCopy:
		shown, err := inCopy(python)
		if _, isMissing := errors.AsType[unavailable](err); !isMissing || f.kind == interpreted {
			return shown, err
		}
		if f.kind == foreign {
			return shown, fmt.Errorf("%w. For C's own operator, write (%s)", err, strings.TrimSpace(text))
		}
	}
	return either(f, text, fromMemory, inCopy)
}

func actionFor(purpose debugger.Purpose) string {
	switch purpose {
	case debugger.ForConsole, debugger.ForReport:
		return "execute"
	case debugger.ForHover:
		return "hover"
	}
	return "evaluate"
}

func (f *Frame) run(q *debugger.Query, action, text string) (debugger.Variable, error) {
	got, r, err := f.ask(q, request{Do: action, Text: text, Width: q.Style.Width})
	if err != nil {
		return debugger.Variable{}, err
	}
	got.Rows[0].Name = text
	return f.variableOf(q, r, got.Rows[0], f.pathOf(text)), nil
}

var plainPath = regexp.MustCompile(`^[\pL_][\pL\pN_.]*$`)

// pathOf gives an expression that an index can follow, or "" for statements.
func (f *Frame) pathOf(text string) string {
	text = strings.TrimSpace(text)
	if target, _, isAssignment := expr.SplitAssignment(text); isAssignment {
		text = target
	}
	switch {
	case strings.ContainsAny(text, "\n;#"):
		return ""
	case f.kind == foreign: // a watch must not be able to take it for C
		return "![" + text + "][0]"
	case !plainPath.MatchString(text):
		return "(" + text + ")"
	}
	return text
}

// Assign implements debugger.Environment.
func (f *Frame) Assign(q *debugger.Query, target, value string) (debugger.Variable, error) {
	return f.assign(q, target, value, func() (debugger.Variable, error) { return f.Own.Assign(q, target, value) })
}

func (f *Frame) assign(q *debugger.Query, target, value string, fromMemory func() (debugger.Variable, error)) (debugger.Variable, error) {
	return either(f, target+" = ("+value+"\n)", fromMemory, func(statement string) (debugger.Variable, error) {
		return f.run(q, "execute", statement)
	})
}

// Open implements debugger.Environment.
func (f *Frame) Open(q *debugger.Query, text string) (debugger.Container, error) {
	fromMemory := func() (debugger.Container, error) {
		if _, isPython := f.pythonIn(text); isPython && f.kind == foreign {
			return nil, errors.New("it is Python") // as the console's rows are named
		}
		return f.Own.Open(q, text)
	}
	return either(f, text, fromMemory, func(python string) (debugger.Container, error) {
		got, r, err := f.ask(q, request{Do: "open", Text: python})
		if err != nil {
			return nil, err
		}
		return inspect.Holding(types.Root(text, f.pathOf(python), f.arrayOf(r, got.Rows[0].Array))), nil
	})
}

// Complete implements debugger.Environment. A copy that is busy, or fails, adds nothing.
func (f *Frame) Complete(q *debugger.Query, text string) (completions []debugger.Completion, err error) {
	_, isPython := f.pythonIn(text)
	if f.kind == compiled || !isPython {
		completions, err = f.Own.Complete(q, text)
	}
	if err != nil || !isPython || !f.turn.TryAcquire(1) {
		return completions, err
	}
	f.turn.Release(1)
	got, _, err := f.ask(q, request{Do: "complete", Text: text})
	if errors.Is(err, debugger.ErrCancelled) {
		return nil, err
	}
	for _, word := range got.Words {
		completions = append(completions, debugger.Completion{Label: word.Text, Kind: word.Kind, Length: len(utf16.Encode([]rune(got.Typed)))})
	}
	slices.SortStableFunc(completions, func(a, b debugger.Completion) int { return cmp.Compare(a.Label, b.Label) })
	return slices.CompactFunc(completions, func(a, b debugger.Completion) bool { return a.Label == b.Label }), nil
}

// Holds implements debugger.Evaluator.
func (f *Frame) Holds(q *debugger.Query, condition string) (bool, error) {
	if f.kind == foreign {
		return f.Own.Holds(q, condition)
	}
	return either(f, condition, func() (bool, error) { return f.Own.Holds(q, condition) }, func(string) (bool, error) {
		got, err := f.askAtEachPass(q, "condition", request{Do: "test", Text: condition})
		return got.Holds, err
	})
}

// Text implements debugger.Evaluator.
func (f *Frame) Text(q *debugger.Query, text string, width int) (string, error) {
	if f.kind == foreign {
		return f.Own.Text(q, text, width)
	}
	return either(f, text, func() (string, error) { return f.Own.Text(q, text, width) }, func(string) (string, error) {
		got, err := f.askAtEachPass(q, "logged expression", request{Do: "print", Text: text, Width: width})
		if err != nil {
			return "", err
		}
		return printable(got.Rows[0].Text, false), nil
	})
}

func (f *Frame) askAtEachPass(q *debugger.Query, what string, wanted request) (answer, error) {
	got, _, err := f.ask(q, wanted)
	if err == nil {
		q.Stop.Console().SayOnce(fmt.Sprintf("The %s %q is slow: it needs real Python, in a new copy of the program at each pass.", what, wanted.Text))
	}
	return got, err
}
