package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// generator writes small programs that mean the same interpreted and compiled: every variable keeps
// one type, numbers stay small, and only what is surely bound is read.
type generator struct {
	*rand.Rand
	text     strings.Builder
	counters int
}

// place is where a statement is being written.
type place struct {
	indent        int
	bound         []string // the integers that can be read
	inLoop, inTry bool
	calls         bool
}

func generateProgram(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.text.WriteString("import numpy as np\nfrom numba import njit\n")
	for _, function := range []string{"helper(a, b)", "main(a=3, b=5)"} {
		fmt.Fprintf(&g.text, "\n@njit\ndef %s:\n    cells = np.zeros(3, np.int64)\n", function)
		body := g.block(place{bound: []string{"a", "b"}, calls: function[0] == 'm'}, 5)
		g.line(body, "return %s", g.expression(body))
	}
	return g.text.String()
}

func (g *generator) line(at place, format string, args ...any) {
	g.text.WriteString(strings.Repeat("    ", at.indent) + fmt.Sprintf(format, args...) + "\n")
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) expression(at place) string {
	x, y := pick(g, at.bound...), pick(g, at.bound...)
	choices := []string{
		fmt.Sprint(g.IntN(9)), x, fmt.Sprintf("(%s + %s) %% 7", x, y), fmt.Sprintf("(%s *\n  %s %% 5)", x, y),
		fmt.Sprintf("(%s if %s else\n  %s)", x, g.condition(at), y), fmt.Sprintf("cells[%s %% 3]", x),
	}
	if at.calls {
		choices = append(choices, fmt.Sprintf("helper(%s + 0, %s + 0)", x, y))
	}
	return pick(g, choices...)
}

// condition never is constant, or Numba would drop the branch and its line events.
func (g *generator) condition(at place) string {
	simple := func() string {
		return fmt.Sprintf("(%s + cells[%d]) %% %d %s 1", pick(g, at.bound...), g.IntN(3), 2+g.IntN(2), pick(g, "==", "<", "!="))
	}
	return pick(g, simple(), simple(), simple()+" and "+simple(), "("+simple()+" or\n  "+simple()+")")
}

// block writes an indented block, and gives the place at its end.
func (g *generator) block(at place, statements int) place {
	at.indent++
	at.bound = slices.Clone(at.bound)
	for range statements {
		at = g.statement(at)
	}
	return at
}

func (g *generator) statement(at place) place {
	const simple, all = 5, 10
	kind, inner := g.IntN(all), 1+g.IntN(2)
	if at.indent > 2 {
		kind %= simple
	}
	switch kind {
	case 0, 1:
		name := pick(g, "a", "b", "c", "d", "e")
		g.line(at, "%s = %s", name, g.expression(at))
		at.bound = append(at.bound, name)
	case 2:
		g.line(at, "cells[%d] = %s", g.IntN(3), g.expression(at))
	case 3:
		g.line(at, "%s", pick(g, "a, b = b, a", "pass", "ratio = a / 4", "pair = (a, b > 2)", "copy = cells * 2", "view = cells[1:]"))
	case 4:
		leave := "return " + g.expression(at)
		if at.inLoop {
			leave = pick(g, "break", "continue")
		}
		if at.inTry {
			leave = "raise ValueError"
		}
		g.line(at, "if %s:", g.condition(at))
		g.line(at, "    %s", leave)
	case 5, 6:
		g.line(at, "if %s:", g.condition(at))
		g.block(at, inner)
		if kind == 6 {
			g.line(at, "else:")
			g.block(at, inner)
		}
	default:
		g.compound(at, kind, inner)
	}
	return at
}

func (g *generator) compound(at place, kind, statements int) {
	body := at
	g.counters++
	counter := fmt.Sprint("i", g.counters)
	switch {
	case kind == 7:
		g.line(at, "for %s in range(%s):", counter, pick(g, "1", "2", "3", "len(cells)", "a % 4"))
		if g.IntN(2) == 0 {
			g.line(at, "    cells[%s] = (cells[%[1]s - 1] + b) %% 9", counter)
		}
		body.inLoop, body.bound = true, append(slices.Clone(at.bound), counter)
		g.block(body, statements)
	case kind == 8 || at.inTry:
		g.line(at, "%s = 0", counter)
		g.line(at, "while %s < 2:", counter)
		g.line(at, "    %s += 1", counter)
		body.inLoop = true
		g.block(body, statements)
	default:
		g.line(at, "try:")
		body.inTry = true
		g.block(body, statements)
		g.line(at, "except Exception:")
		g.block(at, 1)
	}
}
