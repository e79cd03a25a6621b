package clc

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/dap-numba/dap-numba/internal/expr"
)

// mostExpanded bounds the tokens that expansion handles, as a few macros can double them at each level.
const mostExpanded = 1 << 18

var errTooLong = errors.New("the macros expand to too much")

// expander follows the C standard's rules, in the form that Dave Prosser gave them.
type expander struct {
	program Program
	spent   int
	depth   int
}

func (x *expander) spend(tokens int) error {
	if x.spent += tokens; x.spent > mostExpanded {
		return errTooLong
	}
	return nil
}

// pending is the tokens that are still to be read. The next is last, so that putting some back is cheap.
type pending []token

func (p *pending) putBack(tokens []token) {
	for _, t := range slices.Backward(tokens) {
		*p = append(*p, t)
	}
}

func (p *pending) take() token {
	last := len(*p) - 1
	taken := (*p)[last]
	*p = (*p)[:last]
	return taken
}

func (p *pending) startsWith(symbol string) bool { return len(*p) > 0 && (*p)[len(*p)-1].is(symbol) }

func (x *expander) expand(tokens []token) (output []token, err error) {
	x.depth++
	defer func() { x.depth-- }()
	if x.depth > expr.MaxDepth {
		return nil, errTooLong
	}
	if err := x.spend(len(tokens)); err != nil {
		return nil, err
	}
	var input pending
	input.putBack(tokens)
	for len(input) > 0 {
		name := input.take()
		macro, ok := x.macroAt(name, output, input)
		if !ok {
			output = append(output, name)
			continue
		}
		replacement, err := x.replace(name, macro, &input)
		if err != nil {
			return nil, err
		}
		input.putBack(replacement)
	}
	return output, nil
}

// macroAt finds the macro that a token starts, given what stands on either side of it.
func (x *expander) macroAt(name token, before []token, after pending) (Macro, bool) {
	if name.Kind != expr.Name || slices.Contains(name.hidden, name.Text) {
		return Macro{}, false
	}
	isCalled := after.startsWith("(")
	if isCalled && len(before) > 0 && before[len(before)-1].is(".") { // a[0:n].max() is not the program's max
		return Macro{}, false
	}
	macro, ok := x.program.Macro(name.Text)
	return macro, ok && (isCalled || !macro.IsFunction)
}

// replace takes a macro's arguments from the input, and gives what stands for the whole.
func (x *expander) replace(name token, macro Macro, input *pending) ([]token, error) {
	hidden := slices.Clone(name.hidden)
	var arguments map[string][]token
	if macro.IsFunction {
		given, closing, err := takeArguments(macro, input)
		if err != nil {
			return nil, fmt.Errorf("the macro %s %w", name.Text, err)
		}
		arguments = given
		hidden = slices.DeleteFunc(hidden, func(outer string) bool { return !slices.Contains(closing.hidden, outer) })
	}
	hidden = append(hidden, name.Text)
	if len(hidden) > expr.MaxDepth {
		return nil, errTooLong
	}
	body, err := split(macro.Body)
	if err != nil {
		return nil, err
	}
	replacement, err := x.substitute(body, arguments)
	for i, t := range replacement {
		replacement[i].hidden = union(hidden, t.hidden)
	}
	return replacement, err
}

func union(names, others []string) []string {
	names = slices.Clip(names) // it is shared
	for _, name := range others {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// takeArguments reads from one bracket to its partner, and gives the arguments by parameter.
func takeArguments(macro Macro, input *pending) (arguments map[string][]token, closing token, err error) {
	parameters := slices.Clone(macro.Parameters)
	isVariadic := len(parameters) > 0 && parameters[len(parameters)-1] == "..."
	if isVariadic {
		parameters[len(parameters)-1] = "__VA_ARGS__"
	}
	input.take()
	given := [][]token{nil}
	for depth := 0; depth > 0 || !input.startsWith(")"); {
		if len(*input) == 0 {
			return nil, closing, errors.New("lacks its closing bracket")
		}
		next := input.take()
		switch {
		case next.is("("):
			depth++
		case next.is(")"):
			depth--
		case next.is(",") && depth == 0 && (!isVariadic || len(given) < len(parameters)):
			given = append(given, nil)
			continue
		}
		given[len(given)-1] = append(given[len(given)-1], next)
	}
	switch {
	case len(parameters) == 0 && len(given) == 1 && given[0] == nil:
		given = nil
	case isVariadic && len(given) == len(parameters)-1:
		given = append(given, nil)
	}
	if len(given) != len(parameters) {
		return nil, closing, fmt.Errorf("takes %d arguments, not %d", len(parameters), len(given))
	}
	arguments = map[string][]token{}
	for i, parameter := range parameters {
		arguments[parameter] = given[i]
	}
	return arguments, input.take(), nil
}

// substitute puts arguments into a body. Those beside ## go in as they were written.
func (x *expander) substitute(body []token, arguments map[string][]token) (output []token, err error) {
	hasLeft := false // whether a ## would have a token on its left
	for i, t := range body {
		if t.is("##") {
			continue
		}
		joinsLeft := i > 0 && body[i-1].is("##")
		joinsRight := i+1 < len(body) && body[i+1].is("##")
		part, isParameter := arguments[t.Text]
		switch {
		case !isParameter:
			part = []token{t}
		case !joinsLeft && !joinsRight:
			part, err = x.expand(part)
		}
		if err = cmp.Or(err, x.spend(len(part)+1)); err != nil {
			return nil, err
		}
		last := len(output) - 1
		switch {
		case !joinsLeft || !hasLeft:
			hasLeft = len(part) > 0
		case t.Text == "__VA_ARGS__" && output[last].is(","): // an extension: the comma goes if nothing follows it
			if len(part) == 0 {
				output, hasLeft = output[:last], false
			}
		case len(part) > 0:
			if output[last], err = x.paste(output[last], part[0]); err != nil {
				return nil, err
			}
			part = part[1:]
		}
		output = append(output, part...)
	}
	return output, nil
}

func (x *expander) paste(left, right token) (token, error) {
	text := left.Text + right.Text
	joined, err := split(text)
	if err != nil || len(joined) != 1 {
		return token{}, fmt.Errorf("pasting %.40s and %.40s does not give one token", left.Text, right.Text)
	}
	return joined[0], x.spend(len(text))
}
