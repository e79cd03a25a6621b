package grid

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/dap-numba/dap-numba/types"
)

// MostBins limits a histogram.
const MostBins = 4096

// Histogram says how an array's elements are spread.
type Histogram struct {
	NaN      int64 `json:"nan"`
	Infinite int64 `json:"infinite"`
	// Min and Max are of the finite elements, if there are any. They are text, to be exact.
	Min string `json:"min,omitempty"`
	Max string `json:"max,omitempty"`
	// Bin i counts from Edges[i] up to Edges[i+1]. As in NumPy, only the last includes its end.
	Edges  []float64 `json:"edges"`
	Counts []int64   `json:"counts"`
}

// Histogram reads the array twice, and uses at most a number of bins.
func (a Array) Histogram(work Work, bins int) (Histogram, error) {
	h := Histogram{Edges: []float64{}, Counts: []int64{}}
	if !a.IsNumeric() {
		return h, ErrNotNumeric
	}
	if bins < 1 || bins > MostBins {
		return h, fmt.Errorf("bins must be from 1 to %d, not %d", MostBins, bins)
	}
	a, _ = a.inMemoryOrder()
	low, high, err := a.survey(work.part(0, 0.5), &h)
	if err != nil || low.data == nil {
		return h, err
	}
	h.Min, h.Max = a.describe(low), a.describe(high)
	h.Edges = edgesOver(low.number, high.number, bins, a.DType.Kind != types.KindFloat && a.DType.Kind != types.KindComplex)
	h.Counts = make([]int64, len(h.Edges)-1)
	var floats []float64
	return h, a.Scan(work.part(0.5, 1), func(data []byte) error {
		floats = toFloats(floats, data, a.DType)
		h.count(floats)
		return nil
	})
}

// extreme is the least or the greatest element so far.
type extreme struct {
	number float64
	data   []byte
}

func (a Array) survey(work Work, h *Histogram) (low, high extreme, err error) {
	low.number, high.number = math.Inf(1), math.Inf(-1)
	size := int(a.DType.Size)
	// Different integers can round to the same float.
	rounded := size == 8 && (a.DType.Kind == types.KindSigned || a.DType.Kind == types.KindUnsigned)
	exceeds := func(x, y []byte) bool { return int64(binary.LittleEndian.Uint64(x)-binary.LittleEndian.Uint64(y)) > 0 }
	var floats []float64
	err = a.Scan(work, func(data []byte) error {
		floats = toFloats(floats, data, a.DType)
		for i, number := range floats {
			switch {
			case low.number < number && number < high.number:
			case math.IsNaN(number):
				h.NaN++
			case !IsFinite(number):
				h.Infinite++
			default:
				element := data[i*size:][:size]
				if number < low.number || rounded && number == low.number && exceeds(low.data, element) {
					low = extreme{number, append(low.data[:0], element...)}
				}
				if number > high.number || rounded && number == high.number && exceeds(element, high.data) {
					high = extreme{number, append(high.data[:0], element...)}
				}
			}
		}
		return nil
	})
	return low, high, err
}

func (a Array) describe(e extreme) string {
	if a.DType.Kind == types.KindComplex {
		return types.NewFloat("", e.number).String()
	}
	return types.Summary(a.Element.At(types.Bytes{Data: e.data}, 0), types.Style{})
}

// edgesOver gives each bin of whole numbers equally many of them, or the bars would look like a comb.
func edgesOver(low, high float64, bins int, whole bool) []float64 {
	if whole {
		width := math.Ceil((high - low + 1) / float64(bins))
		bins = int(math.Ceil((high - low + 1) / width))
		high = max(high, low+float64(bins)*width)
	}
	edges := []float64{low}
	for i := 1; i < bins; i++ {
		step := (high/2 - low/2) / float64(bins) * float64(i) // in halves, which cannot overflow
		if edge := low + step + step; whole {
			edges = append(edges, math.Round(edge))
		} else {
			edges = append(edges, edge)
		}
	}
	edges = slices.DeleteFunc(slices.Compact(edges), func(edge float64) bool { return edge >= high && edge != low })
	return append(edges, high)
}

func (h *Histogram) count(floats []float64) {
	edges, last := h.Edges, len(h.Counts)-1
	scale := float64(last+1) / (edges[last+1]/2 - edges[0]/2)
	for _, number := range floats {
		if !IsFinite(number) {
			continue
		}
		// A guess, which rounding can spoil.
		bin := max(min(int((number/2-edges[0]/2)*scale), last), 0)
		for bin > 0 && number < edges[bin] {
			bin--
		}
		for bin < last && number >= edges[bin+1] {
			bin++
		}
		h.Counts[bin]++
	}
}
