package clc

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/vectors"
)

// Parse reads an expression. A variable hides a type, an enumerator or a constant of its name.
// The program may be nil.
func Parse(text string, program Program, isVariable func(name string) bool) (Tree, error) {
	if program == nil {
		program = unknownProgram{}
	}
	tokens, err := split(text)
	if err != nil {
		return Tree{}, err
	}
	tokens, err = (&expander{program: program}).expand(tokens)
	if err != nil {
		return Tree{}, err
	}
	p := &parser{tokens: tokens, program: program, isVariable: isVariable}
	root := p.expression()
	if len(p.tokens) > 0 {
		p.unexpected()
	}
	return Tree{Root: root, Tokens: len(tokens)}, p.err
}

// parser keeps its first error. After that it has no more tokens, and its tree is not to be used.
type parser struct {
	tokens     []token
	program    Program
	isVariable func(name string) bool
	depth      int
	err        error
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err, p.tokens = err, nil
	}
}

func (p *parser) peek(skipped int) token {
	if skipped >= len(p.tokens) {
		return token{}
	}
	return p.tokens[skipped]
}

func (p *parser) take() string {
	taken := p.peek(0).Text
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	return taken
}

func (p *parser) accept(symbol string) bool {
	found := p.peek(0).is(symbol)
	if found {
		p.take()
	}
	return found
}

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		p.unexpected()
	}
}

func (p *parser) unexpected() {
	switch next := p.peek(0); {
	case next.Kind == expr.End:
		p.fail(errors.New("the expression is incomplete"))
	case next.is("++") || next.is("--"):
		p.fail(fmt.Errorf("an expression cannot change a variable with %s", next.Text))
	default:
		p.fail(fmt.Errorf("unexpected %q", next.Text))
	}
}

// nested counts a level of nesting around a part of the grammar.
func (p *parser) nested(parse func() Node) Node {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > expr.MaxDepth {
		p.fail(fmt.Errorf("an expression is limited to %d levels of nesting", expr.MaxDepth))
		return nil
	}
	return parse()
}

func (p *parser) expression() Node {
	parts := p.list()
	if len(parts) == 1 {
		return parts[0]
	}
	return Comma{parts}
}

func (p *parser) list() []Node {
	parts := []Node{p.conditional()}
	for p.accept(",") {
		parts = append(parts, p.conditional())
	}
	return parts
}

func (p *parser) conditional() Node {
	condition := p.binary(0)
	if !p.accept("?") {
		return condition
	}
	then := p.nested(p.expression)
	p.expect(":")
	return Conditional{condition, then, p.nested(p.conditional)}
}

// precedence lists the binary operators, loosest first.
var precedence = [][]string{{"||"}, {"&&"}, {"|"}, {"^"}, {"&"}, {"==", "!="}, {"<", "<=", ">", ">="}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}}

func (p *parser) binary(level int) Node {
	if level == len(precedence) {
		return p.nested(p.unary)
	}
	left := p.binary(level + 1)
	for slices.Contains(precedence[level], p.peek(0).Text) {
		operator := p.take()
		left = Binary{operator, left, p.binary(level + 1)}
	}
	return left
}

func (p *parser) unary() Node {
	switch operator := p.peek(0).Text; operator {
	case "+", "-", "~", "!", "*", "&":
		p.take()
		return Unary{operator, p.nested(p.unary)}
	case "sizeof", "vec_step":
		p.take()
		if p.startsBracketedType() {
			return Measure{Operator: operator, Type: p.bracketedType()}
		}
		return Measure{Operator: operator, Operand: p.nested(p.unary)}
	}
	if !p.startsBracketedType() {
		return p.postfix(p.primary())
	}
	to := p.bracketedType()
	vector, isVector := to.(vectors.Type)
	if !isVector || p.startsBracketedType() || !p.accept("(") {
		return Cast{to, p.nested(p.unary)}
	}
	parts := p.list()
	p.expect(")")
	return p.postfix(VectorLiteral{vector, parts})
}

func (p *parser) postfix(owner Node) Node {
	for {
		switch {
		case p.accept("."):
			owner = p.member(owner)
		case p.accept("->"):
			owner = p.member(Unary{"*", owner})
		case p.accept("["):
			owner = p.subscript(owner)
			p.expect("]")
		default:
			return owner
		}
	}
}

func (p *parser) member(owner Node) Node {
	if p.peek(0).Kind != expr.Name {
		p.unexpected()
	}
	name := p.take()
	if !p.accept("(") {
		return Member{owner, name}
	}
	p.expect(")")
	return Reduction{owner, name}
}

func (p *parser) subscript(owner Node) Node {
	start := p.bound()
	if !p.accept(":") {
		if start == nil {
			p.unexpected()
		}
		return Index{owner, start} // a[i, j] is refused: it would be a[j], which no one means
	}
	slice := Slice{Owner: owner, Start: start, Stop: p.bound()}
	if p.accept(":") {
		slice.Step = p.bound()
	}
	return slice
}

// bound is a part of a slice, which may be left out.
func (p *parser) bound() Node {
	if p.peek(0).is(":") || p.peek(0).is("]") {
		return nil
	}
	return p.conditional()
}

func (p *parser) primary() Node {
	switch kind := p.peek(0).Kind; {
	case p.accept("("):
		defer p.expect(")")
		return p.expression()
	case kind == expr.Name && p.peek(1).is("("):
		return p.call(p.take())
	case kind == expr.Name:
		return p.named(p.take())
	case kind == expr.Number || kind == expr.String:
		number, err := literal(p.take())
		if err != nil {
			p.fail(err)
			return nil
		}
		return Literal{number.Value()}
	}
	p.unexpected()
	return nil
}

func (p *parser) call(name string) Node {
	call := Call{Name: name}
	if own, ok := p.program.Function(name); ok {
		call.Own = &own
	}
	p.expect("(")
	if !p.peek(0).is(")") {
		call.Arguments = p.list()
	}
	p.expect(")")
	return call
}

func (p *parser) named(name string) Node {
	if p.isVariable(name) {
		return Name{name}
	}
	if value, ok := p.program.Enumerator(name); ok {
		return Literal{value}
	}
	if number, ok := constants[name]; ok {
		return Literal{number.Value()}
	}
	return Name{name}
}
