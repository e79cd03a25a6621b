// Package python evaluates Python expressions in Numba frames: names, attributes, indexes, and operators on scalars.
package python

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
)

// Evaluate is an expr.Language.
func Evaluate(_ types.Task, text string, variables []types.Field) (expr.Result, error) {
	tokens, err := expr.Scan(text)
	if err != nil {
		return expr.Result{}, err
	}
	value, isTuple, err := evaluator{tokens, variables}.list("")
	path := strings.TrimSpace(text)
	if isTuple {
		path = "(" + path + ")"
	}
	return expr.Result{Value: value, Path: path}, err
}

type evaluator struct {
	*expr.Tokens
	variables []types.Field
}

// list reads up to a closing bracket, or to the end if that is "". A comma makes it a tuple.
func (e evaluator) list(closing string) (value types.Value, isTuple bool, err error) {
	var items []types.Value
	for len(items) == 0 || e.Next.Text != closing {
		if value, err = e.expression(); err != nil {
			return nil, false, err
		}
		if items = append(items, value); !e.Accept(",") {
			break
		}
		isTuple = true
	}
	if e.Next.Text != closing {
		return nil, false, e.Unexpected()
	}
	e.Take()
	if isTuple {
		value = numba.NewTuple(items)
	}
	return value, isTuple, nil
}

func (e evaluator) primary() (types.Value, error) {
	value, err := e.atom()
	for err == nil {
		switch {
		case e.Accept("."):
			value, err = e.attribute(value)
		case e.Accept("["):
			value, err = e.subscript(value)
		default:
			return value, nil
		}
	}
	return nil, err
}

// identifier normalises a name as Python's parser does.
func (e evaluator) identifier() string { return norm.NFKC.String(e.Take().Text) }

// constants come after the program's own names. nan and inf are how those values are shown.
var constants = map[string]types.Value{
	"True": numba.NewBool(true), "False": numba.NewBool(false), "None": numba.None,
	"nan": types.NewFloat("float64", math.NaN()), "inf": types.NewFloat("float64", math.Inf(1)),
}

func (e evaluator) atom() (types.Value, error) {
	switch {
	case e.Next.Kind == expr.Name:
		return e.named(e.identifier())
	case e.Next.Kind == expr.Number:
		return number(e.Take().Text)
	case e.Next.Kind == expr.String:
		return unquote(e.Take().Text, false)
	case e.Accept("("):
		if e.Accept(")") {
			return numba.NewTuple(nil), nil
		}
		value, _, err := e.list(")")
		return value, err
	}
	return nil, e.Unexpected()
}

func (e evaluator) named(name string) (types.Value, error) {
	if name == "b" && e.Next.Kind == expr.String {
		return unquote(e.Take().Text, true)
	}
	if value, ok := types.Lookup(e.variables, name); ok {
		return value, nil
	}
	if value, ok := constants[name]; ok {
		return value, nil
	}
	if name == "list" && e.Accept("(") {
		return e.listCall()
	}
	// A module's attribute is a variable with a dotted name.
	if ahead := (evaluator{new(*e.Tokens), nil}); ahead.Accept(".") {
		if value, ok := types.Lookup(e.variables, name+"."+ahead.identifier()); ok {
			*e.Tokens = *ahead.Tokens
			return value, nil
		}
	}
	if e.Next.Text == "(" {
		return nil, errors.New("an expression cannot call a function")
	}
	return nil, fmt.Errorf("NameError: name '%s' is not defined", name)
}

func (e evaluator) listCall() (types.Value, error) {
	argument, _, err := e.list(")")
	if err != nil {
		return nil, err
	}
	if items, ok := numba.ListOf(argument); ok {
		return items, nil
	}
	return nil, fmt.Errorf("TypeError: %s cannot be listed", argument.TypeName())
}

func (e evaluator) attribute(owner types.Value) (types.Value, error) {
	if e.Next.Kind != expr.Name {
		return nil, e.Unexpected()
	}
	if err := expr.Available(owner); err != nil {
		return nil, err
	}
	name := e.identifier()
	if view, ok := numba.View(owner, name); ok && e.Accept("(") {
		return view, e.Expect(")")
	}
	if value, ok := types.Member(owner, name); ok {
		return value, nil
	}
	return nil, fmt.Errorf("AttributeError: no attribute '%s' can be read from %s", name, owner.TypeName())
}
