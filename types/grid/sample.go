package grid

import (
	"math"
	"slices"

	"github.com/dap-numba/dap-numba/types"
)

// Sample gives the Floats of a part whose axes have steps. Each stands for the block of elements up to
// the next, and is a NaN, or else an infinity, if any of those is. So it reads them all.
func (a Array) Sample(work Work, selection Selection) ([]float64, error) {
	sparse, err := a.Select(selection)
	if err != nil {
		return nil, err
	}
	floats, err := sparse.Floats(work.part(0, 0.1))
	if err != nil || a.DType.Kind != types.KindFloat && a.DType.Kind != types.KindComplex {
		return floats, err
	}
	steps := make([]int64, len(selection.Axes))
	selection.Axes = slices.Clone(selection.Axes)
	for i, run := range selection.Axes {
		steps[i] = min(max(run.Step, 1), longestAxis)
		selection.Axes[i] = Run{Axis: run.Axis, Count: sparse.Shape[i] * steps[i]}
	}
	dense, err := a.Select(selection)
	if err != nil || dense.Count() == sparse.Count() {
		return floats, err
	}
	var block []float64
	var position int64
	return floats, dense.Scan(work.part(0.1, 1), func(data []byte) error {
		block = toFloats(block, data, a.DType)
		for i, number := range block {
			if IsFinite(number) {
				continue
			}
			at := int64(0)
			for axis, index := range dense.Unravel(position + int64(i)) {
				at = at*sparse.Shape[axis] + index/steps[axis]
			}
			if !math.IsNaN(floats[at]) {
				floats[at] = number
			}
		}
		position += int64(len(block))
		return nil
	})
}
