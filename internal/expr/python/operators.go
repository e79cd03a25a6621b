package python

import (
	"slices"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
)

// Parsing and evaluation are one pass. An operand that and or or makes irrelevant is only skipped.

func (e evaluator) expression() (types.Value, error) { return e.logical("or") }

func (e evaluator) keyword(word string) bool {
	if e.Next != (expr.Token{Kind: expr.Name, Text: word}) {
		return false
	}
	e.Take()
	return true
}

func (e evaluator) logical(word string) (types.Value, error) {
	operand := e.negation
	if word == "or" {
		operand = func() (types.Value, error) { return e.logical("and") }
	}
	value, err := operand()
	for err == nil && e.keyword(word) {
		var truth bool
		if truth, err = expr.Truth(value); err == nil && truth == (word == "or") {
			e.skipTo("or")
		} else if err == nil {
			value, err = operand()
		}
	}
	return value, err
}

// skipTo goes to the next of some words, or to the end of the expression.
func (e evaluator) skipTo(words ...string) {
	for depth := 0; e.Next.Kind != expr.End; e.Take() {
		switch text := e.Next.Text; {
		case text == "(" || text == "[":
			depth++
		case depth == 0 && slices.Contains(append(words, ")", "]", ","), text):
			return
		case text == ")" || text == "]":
			depth--
		}
	}
}

// nested counts a level of nesting around a part of the grammar.
func (e evaluator) nested(parse func() (types.Value, error)) (types.Value, error) {
	defer e.Leave()
	if err := e.Enter(); err != nil {
		return nil, err
	}
	return parse()
}

func (e evaluator) negation() (types.Value, error) {
	if !e.keyword("not") {
		return e.comparison()
	}
	operand, err := e.nested(e.negation)
	if err != nil {
		return nil, err
	}
	truth, err := expr.Truth(operand)
	return numba.NewBool(!truth), err
}

func (e evaluator) comparison() (types.Value, error) {
	left, err := e.binary(0)
	for result := left; ; {
		operator := e.Next.Text
		if err != nil || !slices.Contains([]string{"<", "<=", "==", "!=", ">=", ">", "is"}, operator) {
			return result, err
		}
		if e.Take(); operator == "is" && e.keyword("not") {
			operator = "is not"
		}
		var right types.Value
		holds := false
		if right, err = e.binary(0); err == nil {
			holds, err = compare(operator, left, right)
		}
		if left, result = right, numba.NewBool(holds); err == nil && !holds {
			e.skipTo("and", "or")
		}
	}
}

// precedence lists the binary operators, loosest first.
var precedence = [][]string{{"&"}, {"+", "-"}, {"*", "/", "//", "%"}}

func (e evaluator) binary(level int) (types.Value, error) {
	if level == len(precedence) {
		return e.nested(e.unary)
	}
	left, err := e.binary(level + 1)
	for err == nil && slices.Contains(precedence[level], e.Next.Text) {
		operator := e.Take().Text
		var right types.Value
		if right, err = e.binary(level + 1); err == nil {
			left, err = arithmetic(operator, left, right)
		}
	}
	return left, err
}

func (e evaluator) unary() (types.Value, error) {
	if !e.Accept("-") {
		return e.primary()
	}
	operand, err := e.nested(e.unary)
	if err != nil {
		return nil, err
	}
	return negate(operand)
}
