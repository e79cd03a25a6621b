package clc

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/vectors"
)

// parser keeps its first error. After that it takes no more tokens, and its nodes are never run.
type parser struct {
	*expr.Tokens
	variables []types.Field
	err       error
}

func (p *parser) accept(symbol string) bool { return p.err == nil && p.Accept(symbol) }

func (p *parser) expect(symbol string) { p.err = cmp.Or(p.err, p.Expect(symbol)) }

// nested counts a level of nesting around a part of the grammar.
func (p *parser) nested(parse func() node) node {
	defer p.Leave()
	if p.err = cmp.Or(p.err, p.Enter()); p.err != nil {
		return nil
	}
	return parse()
}

// view is an expression, or several with commas between.
func (p *parser) view() node {
	parts := p.list()
	if len(parts) == 1 {
		return parts[0]
	}
	return apply(func(operands []types.Value) (_ types.Value, err error) {
		if _, isPointer := pointerIn(operands[0]); isPointer && len(operands) == 2 {
			return slice(operands[0], types.NewInt("long", 0), operands[1])
		}
		numbers := make(bareList, len(operands))
		for i := 0; err == nil && i < len(operands); i++ {
			numbers[i], err = vectors.NumberOf(operands[i])
		}
		return numbers, err
	}, parts...)
}

func (p *parser) list() []node {
	parts := []node{p.conditional()}
	for p.accept(",") {
		parts = append(parts, p.conditional())
	}
	return parts
}

func (p *parser) conditional() node {
	condition := p.binary(0)
	if !p.accept("?") {
		return condition
	}
	yes := p.nested(p.conditional)
	p.expect(":")
	return choose(condition, yes, p.nested(p.conditional))
}

// precedence lists the binary operators, loosest first.
var precedence = [][]string{{"||"}, {"&&"}, {"|"}, {"^"}, {"&"}, {"==", "!="}, {"<", "<=", ">", ">="}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}}

func (p *parser) binary(level int) node {
	if level == len(precedence) {
		return p.nested(p.unary)
	}
	left := p.binary(level + 1)
	p.Split("**")
	for operator := p.Next.Text; slices.Contains(precedence[level], operator) && p.accept(operator); operator = p.Next.Text {
		left = binary(operator, left, p.binary(level+1))
	}
	return left
}

func (p *parser) unary() node {
	p.Split("**")
	if operator := p.Next.Text; slices.Contains([]string{"+", "-", "~", "!", "*", "&"}, operator) && p.accept(operator) {
		return apply(func(operands []types.Value) (types.Value, error) { return unary(operator, operands[0]) }, p.nested(p.unary))
	}
	if measure := p.Next.Text; measure == "sizeof" || measure == "vec_step" {
		p.Take()
		if name, ok := p.bracketedType(); ok {
			return func() (types.Value, error) { return measureType(measure, name.layout()) }
		}
		return apply(func(operands []types.Value) (types.Value, error) { return measureType(measure, layoutOf(operands[0])) }, p.nested(p.unary))
	}
	name, ok := p.bracketedType()
	if !ok {
		return p.postfix(p.primary())
	}
	convert := func(operands []types.Value) (types.Value, error) { return cast(name, operands[0]) }
	if name.lanes > 1 && name.pointers == 0 && p.Next.Text == "(" && !p.startsType(1) { // a literal, which a swizzle can follow
		return p.postfix(apply(convert, p.primary()))
	}
	return apply(convert, p.nested(p.unary))
}

func (p *parser) postfix(owner node) node {
	for {
		switch {
		case p.accept("."):
			owner = p.member(owner)
		case p.accept("->"):
			owner = p.member(apply(func(operands []types.Value) (types.Value, error) { return index(operands[0], 0) }, owner))
		case p.accept("["):
			owner = p.subscript(owner)
		default:
			return owner
		}
	}
}

func (p *parser) member(owner node) node {
	if p.Next.Kind != expr.Name {
		p.err = p.Unexpected()
	}
	name := p.Take().Text
	return apply(func(operands []types.Value) (types.Value, error) { return member(operands[0], name) }, owner)
}

func (p *parser) subscript(owner node) node {
	defer p.expect("]")
	first := constant(types.NewInt("long", 0))
	if p.Next.Text != ":" {
		first = p.conditional()
	}
	if p.accept(":") {
		return apply(func(operands []types.Value) (types.Value, error) { return slice(operands[0], operands[1], operands[2]) }, owner, first, p.conditional())
	}
	return apply(func(operands []types.Value) (types.Value, error) {
		i, err := expr.AsIndex(operands[1])
		if err != nil {
			return nil, err
		}
		return index(operands[0], i)
	}, owner, first)
}

func (p *parser) primary() node {
	switch token := p.Next; {
	case p.err != nil:
	case p.accept("("):
		defer p.expect(")")
		return p.view()
	case token.Kind == expr.Name:
		p.Take()
		return p.named(token.Text)
	case token.Kind == expr.Number || token.Kind == expr.String:
		var number vectors.Number
		if number, p.err = literal(p.Take().Text); p.err == nil {
			return constant(number.Value())
		}
	default:
		p.err = p.Unexpected()
	}
	return nil
}

func (p *parser) named(name string) node {
	if p.accept("(") {
		var arguments []node
		if p.Next.Text != ")" {
			arguments = p.list()
		}
		p.expect(")")
		return apply(func(operands []types.Value) (types.Value, error) {
			result, err := call(name, operands, p.variables)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			return result, nil
		}, arguments...)
	}
	if value, ok := types.Lookup(p.variables, name); ok {
		return constant(value)
	}
	if number, ok := constants[name]; ok {
		return constant(number.Value())
	}
	return failure("no variable named %s is in scope", name)
}
