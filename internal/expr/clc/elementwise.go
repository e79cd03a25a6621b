package clc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
	"github.com/dap-numba/dap-numba/vectors"
)

// elementwise is an operation on slices of one length, and on numbers that go with each of their elements.
type elementwise struct {
	operation
	// samples has each number, and for each slice some number of its element's type.
	samples []vectors.Number
	// views has a nil for each number.
	views  []*types.Strided
	length int64
}

// NumPy's functions that give what C does, by the number of operands, once those have one type.
var ufuncs = map[int]map[string]string{
	1: {"-": "negative", "fabs": "absolute", "sqrt": "sqrt", "isnan": "isnan", "isinf": "isinf", "isfinite": "isfinite"},
	2: {
		"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "&": "bitwise_and", "|": "bitwise_or", "^": "bitwise_xor",
		"<": "less", "<=": "less_equal", "==": "equal", "!=": "not_equal", ">=": "greater_equal", ">": "greater",
	},
}

// view takes some number of the result's type.
func (w elementwise) view(result vectors.Number) (types.Strided, error) {
	element := w.typeOf(result)
	if w.isTest() && !result.IsVector() {
		element = vectors.Bool.Type(1)
	}
	working, isFast := w.working()
	if !isFast {
		return w.oneByOne(element)
	}
	operands := make([]types.Numbers, len(w.samples))
	for i := range operands {
		var err error
		if operands[i], err = ndarray.Cast(w.numbers(i, working), dtypeOf(working)); err != nil {
			return types.Strided{}, err
		}
	}
	numbers, err := ndarray.Apply(ufuncs[len(operands)][w.name], operands...)
	numbers.Element = element
	return numbers.Strided, err
}

// isTest recognises what gives 0 or 1. A slice of those is of bool, as in NumPy.
func (w elementwise) isTest() bool {
	switch w.name {
	case "!", "&&", "||", "signbit":
		return true
	case "&", "|", "^":
		return w.samples[0].IsBool && w.samples[1].IsBool
	}
	return vectors.IsComparison(w.name) || strings.HasPrefix(w.name, "is")
}

// working gives the type that the operands meet in, if whole blocks can be computed in that at once.
func (w elementwise) working() (vectors.Scalar, bool) {
	if ufuncs[len(w.samples)][w.name] == "" || slices.ContainsFunc(w.samples, vectors.Number.IsVector) {
		return vectors.Scalar{}, false
	}
	balanced, _, err := vectors.Balance(w.samples[0], w.samples[len(w.samples)-1])
	switch {
	case w.isTest() && strings.Contains("&|^", w.name):
		return vectors.Bool, true
	case balanced.Class != vectors.Floating:
		return balanced.Scalar, err == nil && w.name != "/"
	}
	// A block is cast by way of double, which would round a long twice.
	hasLong := slices.ContainsFunc(w.samples, func(n vectors.Number) bool { return n.Class != vectors.Floating && n.Size == 8 })
	return balanced.Scalar, err == nil && (balanced.Size == 8 || balanced.Size == 4 && !hasLong)
}

// numbers gives an operand as NumPy would have it.
func (w elementwise) numbers(operand int, working vectors.Scalar) types.Numbers {
	sample := w.samples[operand]
	if view := w.views[operand]; view != nil {
		return types.Numbers{Strided: *view, DType: dtypeOf(sample.Scalar)}
	}
	sample, _ = sample.Convert(working, false, "") // the usual conversions cannot fail
	return ndarray.Hold(dtypeOf(working), nil, sample.Bytes())
}

func dtypeOf(scalar vectors.Scalar) types.DType {
	switch {
	case scalar.IsBool:
		return ndarray.Bool
	case scalar.Class == vectors.Floating:
		return types.DType{Kind: types.KindFloat, Size: scalar.Size}
	case scalar.Class == vectors.Signed:
		return types.DType{Kind: types.KindSigned, Size: scalar.Size}
	}
	return types.DType{Kind: types.KindUnsigned, Size: scalar.Size}
}

// oneByOne serves any operation, but is many times slower.
func (w elementwise) oneByOne(element types.Type) (types.Strided, error) {
	var sources []types.Strided
	for _, view := range w.views {
		if view != nil {
			sources = append(sources, *view)
		}
	}
	size := int64(element.Size())
	return ndarray.Generate(element, w.length, func(buf []byte, position int64) error {
		count := int64(len(buf)) / size
		blocks := make([][]byte, len(w.views))
		for i, view := range w.views {
			if view == nil {
				continue
			}
			scratch := types.Borrow(count * int64(view.Element.Size()))
			defer scratch.Return()
			if err := view.ReadPacked(scratch.Data, position); err != nil {
				return err
			}
			blocks[i] = scratch.Data
		}
		clear(buf)
		for i := range count {
			result, err := w.compute(w.operandsAt(blocks, uint64(i)))
			if err != nil {
				return fmt.Errorf("at [%d]: %w", position+i, err)
			}
			copy(buf[i*size:][:size], result.Bytes()) // a bool takes the low byte of an int
		}
		return nil
	}, sources...)
}

func (w elementwise) operandsAt(blocks [][]byte, i uint64) []vectors.Number {
	operands := slices.Clone(w.samples)
	for j, view := range w.views {
		if view != nil {
			operands[j] = operands[j].Decode(blocks[j][i*view.Element.Size():], len(operands[j].Lanes))
		}
	}
	return operands
}
