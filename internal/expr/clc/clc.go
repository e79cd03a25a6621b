// Package clc evaluates expressions in C and OpenCL C frames: names, members, lanes and indexes.
package clc

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
)

// Evaluate is an expr.Language.
func Evaluate(text string, variables []types.Field) (expr.Result, error) {
	tokens, err := expr.Scan(text)
	if err != nil {
		return expr.Result{}, err
	}
	path := strings.TrimSpace(text)
	if tokens.Next.Kind == expr.Symbol {
		path = "(" + path + ")"
	}
	value, err := evaluator{tokens, variables}.expression()
	if err == nil && tokens.Next.Kind != expr.End {
		err = tokens.Unexpected()
	}
	return expr.Result{Value: value, Path: path}, err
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
	if e.Accept("*") {
		operand, err := e.expression()
		if err != nil {
			return nil, err
		}
		return index(operand, 0)
	}
	value, err := e.primary()
	for err == nil {
		switch {
		case e.Accept("."):
			value, err = e.member(value)
		case e.Accept("->"):
			if value, err = index(value, 0); err == nil {
				value, err = e.member(value)
			}
		case e.Accept("["):
			value, err = e.subscript(value)
		default:
			return value, nil
		}
	}
	return nil, err
}

func (e evaluator) primary() (types.Value, error) {
	if e.Accept("(") {
		value, err := e.expression()
		if err != nil {
			return nil, err
		}
		return value, e.Expect(")")
	}
	if e.Next.Kind == expr.Name {
		name := e.Take().Text
		if value, ok := types.Lookup(e.variables, name); ok {
			return value, nil
		}
		return nil, fmt.Errorf("no variable named %s is in scope", name)
	}
	sign := ""
	if e.Accept("-") {
		sign = "-"
	}
	if e.Next.Kind != expr.Number {
		return nil, e.Unexpected()
	}
	text := sign + e.Take().Text
	n, err := strconv.ParseInt(text, 0, 64)
	if err != nil {
		return nil, fmt.Errorf("%s is not a 64-bit integer", text)
	}
	return types.NewInt("long", n), nil
}

func (e evaluator) member(owner types.Value) (types.Value, error) {
	if e.Next.Kind != expr.Name {
		return nil, e.Unexpected()
	}
	if err := expr.Available(owner); err != nil {
		return nil, err
	}
	name := e.Take().Text
	if _, isPointer := owner.(c.PointerValue); isPointer {
		return nil, fmt.Errorf("%s is a pointer: write ->%s", owner.TypeName(), name)
	}
	if value, ok := types.Member(owner, name); ok {
		return value, nil
	}
	return nil, fmt.Errorf("%s has no member %s", owner.TypeName(), name)
}

func (e evaluator) subscript(owner types.Value) (types.Value, error) {
	operand, err := e.expression()
	if err != nil {
		return nil, err
	}
	i, err := expr.AsIndex(operand)
	if err != nil {
		return nil, err
	}
	if err := e.Expect("]"); err != nil {
		return nil, err
	}
	return index(owner, i)
}

func index(owner types.Value, i int64) (types.Value, error) {
	if err := expr.Available(owner); err != nil {
		return nil, err
	}
	if indexer, ok := owner.(types.Indexer); ok {
		return indexer.Index(i)
	}
	return nil, fmt.Errorf("%s is neither an array nor a pointer", owner.TypeName())
}
