package python

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/expr/python/syntax"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
)

// function is one that an expression can call. None is the program's: its code is never run.
type function struct {
	name string
	// signature names the parameters. One that ends in ? may be left out, and is then None. Those
	// after a * can only be given by name, and *rest gathers any further arguments in a tuple.
	signature string
	call      func(e *evaluator, arguments []types.Value) (types.Value, error)
	self      types.Value // a method's first argument
}

func (function) TypeName() string          { return "function" }
func (f function) Format(line *types.Line) { line.Text("<function " + f.name + ">") }

// named fills in the names of some functions.
func named(functions map[string]function) map[string]function {
	for name, f := range functions {
		f.name = name
		functions[name] = f
	}
	return functions
}

// module is np or math.
type module struct {
	name    string
	members map[string]types.Value
}

func newModule(name string, functions map[string]function, constants map[string]types.Value) module {
	for name, f := range functions {
		constants[name] = f
	}
	return module{name, constants}
}

func (module) TypeName() string          { return "module" }
func (m module) Format(line *types.Line) { line.Text("<module '" + m.name + "'>") }

func (m module) Attribute(name string) (types.Value, bool) {
	value, ok := m.members[name]
	return value, ok
}

func (e *evaluator) call(node syntax.Call) (types.Value, error) {
	callee, err := e.operand(node.Function)
	if name, ok := node.Function.(syntax.Name); ok && err != nil && callee == nil {
		return nil, fmt.Errorf("NameError: name '%s' is not defined here: an expression cannot call the program's functions", name.Name)
	}
	if err != nil {
		return nil, err
	}
	f, ok := callee.(function)
	if !ok && strings.HasPrefix(show(callee), "<function ") {
		return nil, fmt.Errorf("TypeError: an expression cannot call the program's functions")
	}
	if !ok {
		return nil, fmt.Errorf("TypeError: '%s' object is not callable", classOf(callee))
	}
	arguments, err := e.operands(node.Arguments...)
	keywords := make([]types.Field, len(node.Keywords))
	for i := 0; i < len(keywords) && err == nil; i++ {
		keywords[i].Name = node.Keywords[i].Name
		keywords[i].Value, err = e.operand(node.Keywords[i].Value)
	}
	if err == nil {
		arguments, err = f.bind(arguments, keywords)
	}
	if err != nil {
		return nil, err
	}
	return f.call(e, arguments)
}

// invoke calls a function from within another.
func (e *evaluator) invoke(f function, arguments ...types.Value) (types.Value, error) {
	arguments, err := f.bind(arguments, nil)
	if err != nil {
		return nil, err
	}
	return f.call(e, arguments)
}

// bind gives a value for each parameter.
func (f function) bind(arguments []types.Value, keywords []types.Field) ([]types.Value, error) {
	if f.self != nil {
		arguments = slices.Insert(arguments, 0, f.self)
	}
	positional, namedOnly, _ := strings.Cut(f.signature, " * ")
	parameters := strings.Fields(positional + " " + namedOnly)
	room := len(strings.Fields(positional))
	if rest := room - 1; parameters[rest] == "*rest" && len(arguments) >= rest {
		arguments = append(arguments[:rest:rest], newSequence(slices.Clone(arguments[rest:]), true))
	}
	if len(arguments) > room {
		return nil, fmt.Errorf("TypeError: %s() takes at most %d positional arguments here (%d given)", f.name, room, len(arguments))
	}
	bound := make([]types.Value, len(parameters))
	copy(bound, arguments)
	for _, keyword := range keywords {
		switch i := slices.IndexFunc(parameters, func(p string) bool { return strings.TrimSuffix(p, "?") == keyword.Name }); {
		case i < 0:
			return nil, fmt.Errorf("TypeError: %s() got an unexpected keyword argument '%s'", f.name, keyword.Name)
		case bound[i] != nil:
			return nil, fmt.Errorf("TypeError: %s() got multiple values for argument '%s'", f.name, keyword.Name)
		default:
			bound[i] = keyword.Value
		}
	}
	for i, parameter := range parameters {
		if bound[i] == nil && !strings.HasSuffix(parameter, "?") {
			return nil, fmt.Errorf("TypeError: %s() missing required argument '%s'", f.name, parameter)
		}
		if bound[i] == nil {
			bound[i] = numba.None
		}
	}
	return bound, nil
}
