package export

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"slices"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/grid"
)

// A larger array is sampled, and a smaller one is enlarged.
const (
	longestSide  = 4096
	shortestSide = 256
)

// The palette has the scale, and then the colours of what is off it.
const (
	shades = 254
	nanInk = shades
	infInk = shades + 1
)

// viridis is that colour map at nine even steps.
var viridis = [][3]float64{
	{68, 1, 84}, {71, 45, 123}, {59, 82, 139}, {44, 114, 142}, {33, 145, 140}, {40, 174, 128}, {94, 201, 98}, {173, 220, 48}, {253, 231, 37},
}

func palette() (colours color.Palette) {
	for shade := range shades {
		place := float64(shade*(len(viridis)-1)) / (shades - 1)
		below := min(int(place), len(viridis)-2)
		mix := func(channel int) uint8 {
			from, to := viridis[below][channel], viridis[below+1][channel]
			return uint8(math.Round(from + (to-from)*(place-float64(below))))
		}
		colours = append(colours, color.RGBA{mix(0), mix(1), mix(2), 255})
	}
	return append(colours, nanColour, infColour)
}

// writeHeatMap may read only the elements that it draws, unless it is to keep what is not finite.
func writeHeatMap(keepsNonFinite bool) writer {
	return func(out io.Writer, array grid.Array, work grid.Work) (string, error) {
		plane, err := samplePlane(array)
		if err != nil {
			return "", err
		}
		sample, err := array.Select(plane)
		if err != nil {
			return "", err
		}
		var floats []float64
		if keepsNonFinite {
			floats, err = array.Sample(work, plane)
		} else {
			floats, err = sample.Floats(work)
		}
		if err != nil {
			return "", err
		}
		return drawHeatMap(out, array, sample, floats)
	}
}

func drawHeatMap(out io.Writer, array, sample grid.Array, floats []float64) (note string, err error) {
	low, high := finiteRange(floats)
	lengths := slices.Concat([]int64{1, 1}, sample.Shape)
	rows, columns := int(lengths[len(lengths)-2]), int(lengths[len(lengths)-1])
	zoom := max(shortestSide/max(rows, columns), 1)
	tall := zoom
	if rows == 1 { // a strip must be wide enough to see
		tall = max(zoom, shortestSide/8)
	}
	picture := image.NewPaletted(image.Rect(0, 0, columns*zoom, rows*tall), palette())
	for y := range rows * tall {
		for x := range columns * zoom {
			picture.SetColorIndex(x, y, ink(floats[y/tall*columns+x/zoom], low, high))
		}
	}
	note = offScaleKey
	if low <= high {
		note = fmt.Sprintf("dark is %s, yellow is %s, %s", boundText(low, array.DType), boundText(high, array.DType), note)
	}
	if array.DType.Kind == types.KindComplex {
		note = "magnitudes: " + note
	}
	if sample.Count() < array.Count() {
		note = fmt.Sprintf("a sample of %d by %d: %s", rows, columns, note)
	}
	return note, png.Encode(out, picture)
}

func boundText(bound float64, dtype types.DType) string {
	if dtype.Kind == types.KindFloat {
		return types.Float{Type: types.FloatType{Layout: types.Layout{Bytes: dtype.Size}}, Number: bound}.String()
	}
	if math.Abs(bound) >= 1<<53 {
		return fmt.Sprintf("about %g", bound)
	}
	return fmt.Sprint(bound)
}

// samplePlane keeps at most two axes, by dropping those of length 1.
func samplePlane(array grid.Array) (grid.Selection, error) {
	if array.Count() == 0 {
		return grid.Selection{}, errors.New("an empty array has no picture")
	}
	runs := []grid.Run{}
	for axis, length := range array.Shape {
		if length > 1 || len(array.Shape) <= 2 {
			runs = append(runs, grid.Run{Axis: axis, Step: stepFor(length, longestSide)})
		}
	}
	if len(runs) > 2 {
		return grid.Selection{}, fmt.Errorf("a heat map has at most two axes, and this has %d: choose a plane, as in a[0]", len(runs))
	}
	return grid.Selection{Axes: runs}, nil
}

func ink(number, low, high float64) uint8 {
	span := high/2 - low/2 // in halves, which cannot overflow
	switch {
	case math.IsNaN(number):
		return nanInk
	case !grid.IsFinite(number):
		return infInk
	case span == 0:
		return 0
	}
	return uint8(math.Round((number/2 - low/2) / span * (shades - 1)))
}
