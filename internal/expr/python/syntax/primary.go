package syntax

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/dap-numba/dap-numba/internal/expr"
)

var keywords = strings.Fields("and as assert async await break class continue def del elif else except finally for " +
	"from global if import in is lambda nonlocal not or pass raise return try while with yield")

func (p *parser) primary() Node {
	for owner := p.atom(); ; {
		switch {
		case p.accept("."):
			owner = Attribute{owner, p.identifier()}
		case p.accept("["):
			owner = Subscript{owner, p.tupleOf(p.key, "]")}
		case p.accept("("):
			owner = p.call(owner)
		default:
			return owner
		}
	}
}

func (p *parser) identifier() string {
	if p.Next.Kind != expr.Name || slices.Contains(keywords, p.Next.Text) {
		p.unexpected()
	}
	return norm.NFKC.String(p.Take().Text)
}

func (p *parser) atom() Node {
	switch {
	case p.err != nil:
		return nil
	case p.Next.Kind == expr.Number:
		return p.number(p.Take().Text)
	case p.Next.Kind == expr.String:
		return p.text(false)
	case p.accept("..."):
		return Ellipsis{}
	case p.accept("("):
		return p.tupleOf(p.expression, ")")
	case p.accept("["):
		items, _ := p.items(p.expression, "]")
		return List{items}
	}
	name := p.identifier()
	if name == "b" && p.Next.Kind == expr.String {
		return p.text(true)
	}
	return Name{name}
}

// key is an expression or a slice.
func (p *parser) key() Node {
	bound := func() Node {
		if slices.Contains([]string{":", ",", "]"}, p.Next.Text) {
			return nil
		}
		return p.expression()
	}
	var slice Slice
	if p.Next.Text != ":" {
		slice.Start = p.expression()
	}
	if !p.accept(":") {
		return slice.Start
	}
	if slice.Stop = bound(); p.accept(":") {
		slice.Step = bound()
	}
	return slice
}

func (p *parser) call(function Node) Node {
	call := Call{Function: function}
	p.items(func() Node {
		argument := p.expression()
		switch name, isName := argument.(Name); {
		case isName && p.accept("="):
			call.Keywords = append(call.Keywords, Keyword{name.Name, p.expression()})
		case call.Keywords != nil:
			p.failf("positional argument follows keyword argument")
		default:
			call.Arguments = append(call.Arguments, argument)
		}
		return argument
	}, ")")
	return call
}
