package engine

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
)

// Variables gives all that an expression in the frame can name.
func (f Frame) Variables() (variables []types.Field) {
	for _, scope := range f.Scopes() {
		if scope.Qualifier == "" {
			variables = append(variables, scope.Variables...)
		} else {
			variables = append(variables, types.Field{Name: scope.Qualifier, Value: types.Group{Summary: scope.Name, Members: scope.Variables}})
		}
	}
	return variables
}

// stopsFor counts a hit, and writes any message.
func (e *Engine) stopsFor(b *Breakpoint, top Frame) bool {
	holds, failed := e.holds(b, top)
	if failed || !holds {
		return failed
	}
	b.hits++
	if picks, _ := parseHitCondition(b.HitCondition); !picks(b.hits) {
		return false
	}
	if b.LogMessage != "" {
		e.listener.Logged(fillIn(b.LogMessage, top))
	}
	return b.LogMessage == ""
}

// flaw says what is wrong with a request in itself.
func (r Request) flaw() string {
	if _, ok := parseHitCondition(r.HitCondition); !ok {
		return fmt.Sprintf("A hit count is a number, alone or after one of == > >= < <= %%, not %.40q.", r.HitCondition)
	}
	return r.Refusal
}

var hitCondition = regexp.MustCompile(`^(==|>=|<=|>|<|%|)\s*(\d+)$`)

// parseHitCondition follows debugpy, where a bare number picks that hit alone.
func parseHitCondition(text string) (picks func(hit int) bool, ok bool) {
	parts := hitCondition.FindStringSubmatch(cmp.Or(text, ">0"))
	if parts == nil {
		return nil, false
	}
	operator := cmp.Or(parts[1], "==")
	n, err := strconv.Atoi(parts[2])
	return func(hit int) bool {
		if operator == "%" {
			return hit%n == 0
		}
		return strings.Contains(operator, []string{"<", "=", ">"}[cmp.Compare(hit, n)+1])
	}, err == nil && (n > 0 || operator != "%")
}

// holds evaluates a breakpoint's condition. If it cannot, the user is told why.
func (e *Engine) holds(b *Breakpoint, top Frame) (holds, failed bool) {
	if b.Condition == "" || top.Scopes == nil {
		return true, false
	}
	result, err := top.Language(types.Inline{}, b.Condition, top.Variables())
	truth := true
	if err == nil {
		truth, err = expr.Truth(result.Value)
	}
	if err != nil {
		e.noticef("The condition %q cannot be evaluated: %v", b.Condition, err)
	}
	return truth, err != nil
}
