package headless

import (
	"cmp"
	"slices"
	"strings"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/dapio"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/source"
)

// Stop is the state of a stopped thread.
type Stop struct {
	Origin
	Reason    string     `json:"reason"`
	Thread    int        `json:"thread"`
	Exception *Exception `json:"exception,omitempty"`
	// Stack holds the calls in the user's code, innermost first. The variables are the first one's.
	Stack         []Frame    `json:"stack"`
	OmittedFrames int        `json:"omittedFrames,omitempty"`
	Source        string     `json:"source,omitempty"` // the text of the innermost line
	Scopes        []Scope    `json:"scopes"`
	Expressions   []Variable `json:"expressions,omitempty"`
	Saved         []Saved    `json:"saved,omitempty"`

	// unheard means that no Python is on the thread's stack, and interrupted that Ctrl-C has been pressed.
	unheard, interrupted bool
	finding              *dapio.Finding
	// caller is the innermost interpreted call, even of a library's.
	caller Frame
}

// top is the innermost call, if there is any.
func (s Stop) top() Frame {
	if len(s.Stack) == 0 {
		return Frame{}
	}
	return s.Stack[0]
}

// holds is true of an exception that the interpreter may yet catch. A signal is reported at once,
// since PoCL survives a division by zero. So is all in an MPI job, where a rank that fails may hang or be killed.
func (s *session) holds(stop Stop) bool {
	return stop.Exception != nil && !isSignal(stop.Exception.Class) && stop.Exception.Class != "NaN" && s.Rank == nil
}

func isSignal(class string) bool { return strings.HasPrefix(class, "SIG") }

// Exception is why a program stopped, if that is the reason.
type Exception struct {
	Class   string `json:"class"`
	Message string `json:"message"`
}

// Frame is a call.
type Frame struct {
	Name string `json:"name"`
	File string `json:"file"`
	// Cell is set if the File is a notebook. The Line is then the cell's.
	Cell int `json:"cell,omitempty"`
	Line int `json:"line"`
}

func frameOf(frame dap.StackFrame) Frame {
	return Frame{Name: frame.Name, File: cmp.Or(frame.Source.Path, frame.Source.Name), Line: frame.Line}
}

func isInterpreted(frame dap.StackFrame) bool { return frame.InstructionPointerReference == "" }

// Scope is a set of variables.
type Scope struct {
	Name      string     `json:"name"`
	Variables []Variable `json:"variables"`
}

// Variable is a row and what was opened under it.
type Variable struct {
	Name     string     `json:"name"`
	Type     string     `json:"type,omitempty"`
	Value    string     `json:"value,omitempty"`
	Error    string     `json:"error,omitempty"` // in place of an expression's value
	Children []Variable `json:"children,omitempty"`
	// Omitted counts the items that follow those in Children. They come before its other rows.
	Omitted int `json:"omitted,omitempty"`

	items int // how many of Children are items
}

func (s *session) inspect(body dap.StoppedEventBody) (stop Stop, err error) {
	stop = Stop{Reason: body.Reason, Thread: body.ThreadId, Stack: []Frame{}, Scopes: []Scope{}}
	stop.finding = s.findingAt(body.Reason)
	if body.Reason == "exception" && stop.finding == nil {
		var info dap.ExceptionInfoResponseBody
		if err := s.client.Call("exceptionInfo", dap.ExceptionInfoArguments{ThreadId: body.ThreadId}, &info); err != nil {
			return stop, err
		}
		stop.Exception = &Exception{info.ExceptionId, info.Description}
	}
	if s.holds(stop) {
		s.dropHeld()
	}
	frames, omitted, err := s.client.Stack(body.ThreadId)
	stop.OmittedFrames, stop.unheard, stop.interrupted = omitted, hasNoInterpreter(frames, omitted), s.family.interrupted.Load()
	if at := slices.IndexFunc(frames, isInterpreted); at >= 0 && frames[at].Source != nil {
		stop.caller = frameOf(frames[at])
	}
	if frames = slices.DeleteFunc(frames, func(frame dap.StackFrame) bool { return frame.Source == nil || frame.PresentationHint == "subtle" }); len(frames) == 0 {
		return stop, err
	}
	// Numba's own calls, in which it compiles, do not stay in the traceback.
	if at := slices.IndexFunc(frames[1:], isInterpreted); at >= 0 && stop.Exception != nil && stop.Exception.Class == "TypingError" {
		stop.caller = frameOf(frames[1+at])
	}
	for _, frame := range frames {
		stop.Stack = append(stop.Stack, frameOf(frame))
	}
	text, _ := s.client.Text(*frames[0].Source) // a stop is worth showing without it
	stop.Source, _ = source.LineOf(text, frames[0].Line)
	s.interpreted = isInterpreted(frames[0])
	if s.isIdlePause(stop) {
		return stop, nil
	}
	if stop.Scopes, err = s.scopes(frames[0].Id); err != nil {
		return stop, err
	}
	for _, expression := range s.Expressions {
		variable := Variable{Name: expression}
		if row, failure := s.client.Evaluate(dap.EvaluateArguments{Expression: expression, FrameId: frames[0].Id, Context: string(debugger.ForReport)}); failure != nil {
			variable.Error = failure.Error()
		} else if variable, err = s.open(row, s.Depth); err != nil {
			return stop, err
		}
		stop.Expressions = append(stop.Expressions, variable)
	}
	stop.Saved = s.save(frames[0].Id, s.holds(stop))
	return stop, nil
}

func (s *session) scopes(frame int) ([]Scope, error) {
	rows, err := s.client.Scopes(frame)
	scopes := []Scope{}
	for _, row := range rows {
		depth := s.Depth + 1
		switch {
		case row.Expensive || s.interpreted && row.Name == "Globals": // an expression can still reach into it
			continue
		case row.Name == "Work-item": // each row is plain from its one line
			depth = 1
		}
		opened, err := s.open(row.Variable, depth)
		if err != nil {
			return nil, err
		}
		scopes = append(scopes, Scope{row.Name, append([]Variable{}, opened.Children...)})
	}
	return scopes, err
}

func (s *session) open(row dap.Variable, depth int) (Variable, error) {
	variable := Variable{Name: row.Name, Type: row.Type, Value: row.Value}
	if depth == 0 || row.VariablesReference == 0 {
		return variable, nil
	}
	requests := []dap.VariablesArguments{{VariablesReference: row.VariablesReference}}
	if row.IndexedVariables > 0 {
		variable.items = min(row.IndexedVariables, s.Items)
		variable.Omitted = row.IndexedVariables - variable.items
		requests[0].Filter = "named"
		if variable.items > 0 {
			requests = slices.Insert(requests, 0, dap.VariablesArguments{VariablesReference: row.VariablesReference, Filter: "indexed", Count: variable.items})
		}
	}
	for _, request := range requests {
		rows, err := s.client.Variables(request)
		if err != nil {
			return variable, err
		}
		if s.interpreted { // debugpy has no paging, and gathers the attributes that few want under headings
			rows = slices.DeleteFunc(rows, func(child dap.Variable) bool {
				return strings.HasSuffix(child.Name, " variables") || child.Name == "len()"
			})
			if isScope := depth > s.Depth; !isScope && len(rows) > s.Items {
				rows, variable.items, variable.Omitted = rows[:s.Items], s.Items, len(rows)-s.Items
			}
		}
		for _, child := range rows {
			below := depth - 1
			if child.Name == "[stats]" { // a scan of a whole array, which -p 'a.mean()' can ask for
				continue
			}
			if child.EvaluateName == "" && strings.Contains(child.Name, ":") && row.IndexedVariables == 0 && row.EvaluateName == "" {
				below = depth // a heading over some of many variables is no level of theirs
			}
			opened, err := s.open(child, below)
			if err != nil {
				return variable, err
			}
			variable.Children = append(variable.Children, opened)
		}
	}
	return variable, nil
}
