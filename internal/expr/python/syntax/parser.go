package syntax

import (
	"fmt"
	"slices"

	"github.com/dap-numba/dap-numba/internal/expr"
)

// Parse reads a whole expression.
func Parse(text string) (Node, error) {
	tokens, err := expr.Scan(text)
	if err != nil {
		return nil, err
	}
	p := &parser{Tokens: tokens}
	root := p.tupleOf(p.expression, "")
	return root, p.err
}

// parser keeps its first error, and after that takes no more tokens.
type parser struct {
	*expr.Tokens
	err error
}

func (p *parser) failf(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("SyntaxError: "+format, args...)
	}
}

// hints name what Python has and this language lacks, and what C has and Python lacks.
var hints = map[string]string{
	"&&": "write and", "||": "write or", "!": "write not", "=": "to compare, write ==",
	"for": "comprehensions are not supported", "lambda": "functions cannot be defined",
	"{": "dict and set literals are not supported", "@": "matrix products are not supported",
}

func (p *parser) unexpected() {
	if hint, ok := hints[p.Next.Text]; ok {
		p.failf("%v: %s", p.Unexpected(), hint)
	}
	p.failf("%v", p.Unexpected())
}

// accept takes a symbol or a keyword.
func (p *parser) accept(text string) bool {
	if p.err != nil || p.Next.Text != text {
		return false
	}
	p.Take()
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected()
	}
}

// nested counts a level of nesting around a part of the grammar.
func (p *parser) nested(parse func() Node) Node {
	defer p.Leave()
	if err := p.Enter(); p.err == nil {
		p.err = err
	}
	if p.err != nil {
		return nil
	}
	return parse()
}

// items reads up to a closing bracket, or to the end if that is "", and says if there was a comma.
func (p *parser) items(item func() Node, closing string) (items []Node, hasComma bool) {
	for p.err == nil && p.Next.Text != closing {
		if items = append(items, item()); !p.accept(",") {
			break
		}
		hasComma = true
	}
	p.expect(closing)
	return items, hasComma
}

func (p *parser) tupleOf(item func() Node, closing string) Node {
	if p.Next.Text == closing && closing != ")" {
		p.unexpected()
	}
	items, hasComma := p.items(item, closing)
	if len(items) == 1 && !hasComma {
		return items[0]
	}
	return Tuple{items}
}

func (p *parser) expression() Node {
	then := p.logical("or", func() Node { return p.logical("and", p.negation) })
	if !p.accept("if") {
		return then
	}
	condition := p.logical("or", func() Node { return p.logical("and", p.negation) })
	p.expect("else")
	return Conditional{condition, then, p.nested(p.expression)}
}

func (p *parser) logical(word string, operand func() Node) Node {
	operands := []Node{operand()}
	for p.accept(word) {
		operands = append(operands, operand())
	}
	if len(operands) == 1 {
		return operands[0]
	}
	return Logical{word == "or", operands}
}

func (p *parser) negation() Node {
	if p.accept("not") {
		return Unary{"not", p.nested(p.negation)}
	}
	return p.comparison()
}

var comparisons = []string{"<", "<=", "==", "!=", ">=", ">", "is", "in", "not"}

func (p *parser) comparison() Node {
	chain := Comparison{Operands: []Node{p.binary(0)}}
	for operator := p.Next.Text; slices.Contains(comparisons, operator) && p.accept(operator); operator = p.Next.Text {
		switch {
		case operator == "not":
			p.expect("in")
			operator = "not in"
		case operator == "is" && p.accept("not"):
			operator = "is not"
		}
		chain.Operators, chain.Operands = append(chain.Operators, operator), append(chain.Operands, p.binary(0))
	}
	if chain.Operators == nil {
		return chain.Operands[0]
	}
	return chain
}

// precedence lists the binary operators, loosest first.
var precedence = [][]string{{"|"}, {"^"}, {"&"}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "//", "%"}}

func (p *parser) binary(level int) Node {
	if level == len(precedence) {
		return p.nested(p.unary)
	}
	left := p.binary(level + 1)
	for operator := p.Next.Text; slices.Contains(precedence[level], operator) && p.accept(operator); operator = p.Next.Text {
		left = Binary{operator, left, p.binary(level + 1)}
	}
	return left
}

func (p *parser) unary() Node {
	if operator := p.Next.Text; p.accept("-") || p.accept("+") || p.accept("~") {
		return Unary{operator, p.nested(p.unary)}
	}
	base := p.primary()
	if p.accept("**") {
		return Binary{"**", base, p.nested(p.unary)}
	}
	return base
}
