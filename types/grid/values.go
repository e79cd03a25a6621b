package grid

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/dap-numba/dap-numba/types"
)

// EachText visits the elements in C order, as the variable tree writes them, cut to a width.
func (a Array) EachText(work Work, width int, visit func(text string) error) error {
	style := types.Style{Width: width}
	if a.IsNumeric() {
		return a.Scan(work, func(data []byte) error {
			var block types.Memory = types.Bytes{Data: data}
			for at := uint64(0); at < uint64(len(data)); at += a.DType.Size {
				if err := visit(types.Summary(a.Element.At(block, at), style)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	for position := range a.Count() {
		element := a.Strided
		for _, i := range a.Unravel(position) {
			element = element.Slice(i)
		}
		if err := work.Context.Err(); err != nil {
			return err
		}
		if err := visit(types.Summary(element.First(), style)); err != nil {
			return err
		}
		work.Progress(float64(position) / float64(a.Count()))
	}
	return nil
}

// Floats gives all the elements for drawing: see toFloats.
func (a Array) Floats(work Work) ([]float64, error) {
	if !a.IsNumeric() {
		return nil, ErrNotNumeric
	}
	all, block := make([]float64, 0, a.Count()), []float64(nil)
	err := a.Scan(work, func(data []byte) error {
		block = toFloats(block, data, a.DType)
		all = append(all, block...)
		return nil
	})
	return all, err
}

// toFloats decodes elements into a buffer. It rounds large integers, and gives the magnitudes of
// complex numbers.
func toFloats(buffer []float64, data []byte, dtype types.DType) []float64 {
	size := int(dtype.Size)
	floats := slices.Grow(buffer[:0], len(data)/size)[:len(data)/size]
	switch {
	case dtype.Kind == types.KindFloat && size == 8:
		for i := range floats {
			floats[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:]))
		}
	case dtype.Kind == types.KindFloat && size == 4:
		for i := range floats {
			floats[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:])))
		}
	case dtype.Kind == types.KindComplex:
		part := types.DType{Kind: types.KindFloat, Size: dtype.Size / 2}
		for i := range floats {
			floats[i] = magnitude(part.Float64(data[size*i:]), part.Float64(data[size*i+size/2:]))
		}
	default:
		for i := range floats {
			floats[i] = dtype.Float64(data[size*i:])
		}
	}
	return floats
}

// magnitude is NaN or infinite only if a part is.
func magnitude(x, y float64) float64 {
	if !IsFinite(x) || !IsFinite(y) {
		return math.Abs(x) + math.Abs(y)
	}
	return min(math.Hypot(x, y), math.MaxFloat64)
}

// IsFinite is false for NaN and the infinities.
func IsFinite(number float64) bool { return math.Abs(number) <= math.MaxFloat64 }
