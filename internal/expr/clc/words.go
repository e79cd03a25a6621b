package clc

import (
	"maps"
	"slices"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/vectors"
)

// ownWords lists the language's names. The work-item functions are among a kernel's variables.
func ownWords(string) []expr.Word {
	words := slices.Concat(
		expr.Words("function", slices.Collect(maps.Keys(vectors.Functions))...),
		expr.Words("function", "vload_half", "vload2", "vload3", "vload4", "vload8", "vload16"),
		expr.Words("keyword", "sizeof", "vec_step"),
		expr.Words("value", slices.Collect(maps.Keys(constants))...),
	)
	for _, element := range vectors.Elements {
		names := []string{element.Name()}
		for _, lanes := range vectors.Widths {
			names = append(names, vectors.Type{Element: element, Lanes: lanes}.Name())
		}
		for _, name := range names {
			words = append(words, expr.Word{Text: name, Kind: "class"})
			words = append(words, expr.Words("function", "convert_"+name, "as_"+name)...)
		}
	}
	return words
}

func membersOf(value types.Value, operator string) []expr.Word {
	words := expr.FieldWords(value, operator)
	if _, isPointer := pointerIn(value); isPointer && operator == "->" {
		if target, err := index(value, 0); err == nil {
			return membersOf(target, ".")
		}
	}
	if _, isVector := value.(vectors.Vector); isVector && operator == "." {
		words = append(words, expr.Words("field", "lo", "hi", "even", "odd")...)
	}
	if _, hasNumbers := types.NumbersOf(value); hasNumbers && operator == "." {
		words = append(words, expr.Words("method", reducerNames()...)...)
	}
	return words
}
