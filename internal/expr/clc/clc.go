// Package clc evaluates expressions in kernel and C frames, by the rules of OpenCL C.
//
// Besides C there are slices: p[2:10], p[::2] and p,100 view a pointer as an array. An operator or a
// built-in function applies to each element of a slice, by the same rules, when that element is read.
package clc

import (
	"strings"
	"unicode"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/stats"
)

// Evaluate is an expr.Language that knows nothing of the program but its variables.
func Evaluate(task types.Task, text string, variables []types.Field) (expr.Result, error) {
	return In(nil)(task, text, variables)
}

// In gives the language with a program's macros, enumerators, types and functions.
func In(program Program) expr.Language {
	return func(task types.Task, text string, variables []types.Field) (expr.Result, error) {
		tree, err := Parse(text, program, func(name string) bool {
			_, ok := types.Lookup(variables, name)
			return ok
		})
		if err != nil {
			return expr.Result{Members: ownWords}, err
		}
		e := &evaluator{scanner: &stats.Scanner{Task: task}, program: program, variables: variables}
		value, err := e.evaluate(tree.Root)
		if err != nil {
			return expr.Result{}, err
		}
		return expr.Result{
			Value:      value,
			Path:       pathOf(text, tree.Root),
			ConvertFor: func(target types.Value) (types.Value, error) { return e.convertFor(target, tree.Root, value) },
			Members:    func(operator string) []expr.Word { return membersOf(value, operator) },
		}, nil
	}
}

// Constant evaluates a tree that needs nothing of the running program.
func Constant(node Node) (types.Value, bool) {
	e := &evaluator{scanner: &stats.Scanner{Task: types.Inline{}}, isFolding: true}
	value, err := e.operand(node)
	return value, err == nil && !e.metProgram
}

// pathOf brackets an expression unless a member or an index can follow it. One word may be a macro for a sum.
func pathOf(text string, root Node) string {
	text = strings.TrimSpace(text)
	hasOperator := strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.[]", r)
	})
	switch root.(type) {
	case Name, Literal, Member, Index:
		if !hasOperator {
			return text
		}
	}
	return "(" + text + ")"
}
