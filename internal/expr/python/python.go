// Package python evaluates Python expressions in Numba frames: names, attributes and indexes.
package python

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
)

// Evaluate is an expr.Language.
func Evaluate(text string, variables []types.Field) (expr.Result, error) {
	tokens, err := expr.Scan(text)
	if err != nil {
		return expr.Result{}, err
	}
	value, err := evaluator{tokens, variables}.expression()
	if err == nil && tokens.Next.Kind != expr.End {
		err = tokens.Unexpected()
	}
	return expr.Result{Value: value, Path: strings.TrimSpace(text)}, err
}

type evaluator struct {
	*expr.Tokens
	variables []types.Field
}

func (e evaluator) expression() (types.Value, error) {
	if err := e.Enter(); err != nil {
		return nil, err
	}
	defer e.Leave()
	if e.Accept("-") {
		return e.negation()
	}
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

func (e evaluator) negation() (types.Value, error) {
	operand, err := e.expression()
	if err != nil {
		return nil, err
	}
	// What narrow and unsigned integers wrap to depends on Numba's promotion rules.
	if integer, ok := operand.(types.Int); ok && integer.Type.Signed && integer.Type.Bytes == 8 {
		return types.NewInt("int64", -int64(integer.Bits)), nil
	}
	return nil, fmt.Errorf("only an int64 can be negated, not %s", operand.TypeName())
}

// identifier normalises a name as Python's parser does.
func (e evaluator) identifier() string { return norm.NFKC.String(e.Take().Text) }

func (e evaluator) atom() (types.Value, error) {
	switch {
	case e.Next.Kind == expr.Name:
		name := e.identifier()
		if value, ok := types.Lookup(e.variables, name); ok {
			return value, nil
		}
		return nil, fmt.Errorf("NameError: name '%s' is not defined", name)
	case e.Next.Kind == expr.Number:
		text := e.Take().Text
		n, err := strconv.ParseInt(text, 0, 64)
		if err != nil || n != 0 && text[0] == '0' && text[1] <= '9' { // Python has no 017
			return nil, fmt.Errorf("%s is not a 64-bit integer", text)
		}
		return types.NewInt("int64", n), nil
	case e.Accept("("):
		value, err := e.expression()
		if err != nil {
			return nil, err
		}
		return value, e.Expect(")")
	}
	return nil, e.Unexpected()
}

func (e evaluator) attribute(owner types.Value) (types.Value, error) {
	if e.Next.Kind != expr.Name {
		return nil, e.Unexpected()
	}
	if err := expr.Available(owner); err != nil {
		return nil, err
	}
	name := e.identifier()
	if value, ok := types.Member(owner, name); ok {
		return value, nil
	}
	return nil, fmt.Errorf("AttributeError: no attribute '%s' can be read from %s", name, owner.TypeName())
}
