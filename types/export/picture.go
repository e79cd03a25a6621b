package export

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/grid"
)

// pictures are the ways in which a viewer draws an array.
var pictures = map[string]writer{
	"heat": writeHeatMap(true),
	"line": writeLinePlot,
	"rgb":  writeImage(3),
	"rgba": writeImage(4),
}

var (
	nanColour = color.NRGBA{255, 0, 255, 255}
	infColour = color.NRGBA{255, 60, 0, 255}
)

const offScaleKey = "NaN is magenta and infinity is red"

func offScale(number float64) color.NRGBA {
	if math.IsNaN(number) {
		return nanColour
	}
	return infColour
}

// finiteRange gives low > high if no number is finite.
func finiteRange(floats []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, number := range floats {
		if grid.IsFinite(number) {
			low, high = min(low, number), max(high, number)
		}
	}
	return low, high
}

// placeIn says how far along a range a number is, from 0 to 1. It works in halves, which cannot overflow.
func placeIn(low, high, number float64) float64 {
	span := high/2 - low/2
	if span <= 0 {
		return 0.5
	}
	return (number/2 - low/2) / span
}

func stepFor(length, most int64) int64 { return max((length+most-1)/most, 1) }

// writeImage takes rows, columns and channels, and gives each element of the first two a pixel.
func writeImage(channels int) writer {
	return func(out io.Writer, array grid.Array, work grid.Work) (string, error) {
		if len(array.Shape) != 3 || array.Shape[2] < int64(channels) || array.Count() == 0 {
			return "", fmt.Errorf("an image needs rows, columns and %d channels, and the shape is %v", channels, array.Shape)
		}
		down, across := stepFor(array.Shape[0], longestSide), stepFor(array.Shape[1], longestSide)
		runs := []grid.Run{{Axis: 0, Step: down}, {Axis: 1, Step: across}, {Axis: 2, Count: int64(channels)}}
		floats, err := array.Sample(work, grid.Selection{Axes: runs})
		if err != nil {
			return "", err
		}
		height, width := int(stepFor(array.Shape[0], down)), int(stepFor(array.Shape[1], across))
		black, white := intensities(floats, array.DType)
		picture := image.NewNRGBA(image.Rect(0, 0, width, height))
		for pixel := range width * height {
			picture.SetNRGBA(pixel%width, pixel/width, colourOf(floats[pixel*channels:][:channels], black, white))
		}
		note := fmt.Sprintf("%s is black, %s is white", boundText(black, array.DType), boundText(white, array.DType))
		if array.DType.Kind == types.KindFloat || array.DType.Kind == types.KindComplex {
			note += ", " + offScaleKey
		}
		if down*across > 1 {
			note = fmt.Sprintf("a sample of %d by %d: %s", height, width, note)
		}
		return note, png.Encode(out, picture)
	}
}

// intensities gives the numbers of black and white: one of the two usual ranges, if all the numbers fit it.
func intensities(floats []float64, dtype types.DType) (black, white float64) {
	low, high := finiteRange(floats)
	switch {
	case low < 0 || high > 255:
		return low, high
	case high > 1 || dtype == types.DType{Kind: types.KindUnsigned, Size: 1}:
		return 0, 255
	}
	return 0, 1
}

func colourOf(channels []float64, black, white float64) color.NRGBA {
	levels := [4]uint8{3: 255}
	for i, number := range channels {
		if !grid.IsFinite(number) {
			return offScale(number)
		}
		levels[i] = uint8(math.RoundToEven(255 * placeIn(black, white, number)))
	}
	return color.NRGBA{levels[0], levels[1], levels[2], levels[3]}
}

// A line plot has a line for each column, in these colours.
var (
	lineColours = []color.NRGBA{{26, 133, 255, 255}, {56, 138, 52, 255}, {229, 20, 0, 255}, {0, 0, 0, 255}}
	plotBounds  = image.Rect(0, 0, 1024, 512)
)

// writeLinePlot plots each column against its row. A number that is not finite breaks its line, and is marked.
func writeLinePlot(out io.Writer, array grid.Array, work grid.Work) (string, error) {
	const mostRows = 1 << 20
	rank := len(array.Shape)
	if array.Count() == 0 || rank < 1 || rank > 2 || array.Count()/array.Len() > int64(len(lineColours)) {
		return "", fmt.Errorf("a line plot needs rows and up to %d columns, and the shape is %v", len(lineColours), array.Shape)
	}
	step, columns := stepFor(array.Len(), mostRows), int(array.Count()/array.Len())
	floats, err := array.Sample(work, grid.Selection{Axes: []grid.Run{{Axis: 0, Step: step}, {Axis: 1}}[:rank]})
	if err != nil {
		return "", err
	}
	low, high := finiteRange(floats)
	rows := len(floats) / columns
	pointOf := func(i int) image.Point {
		x := (float64(i/columns) + 0.5) / float64(rows) * float64(plotBounds.Dx())
		return image.Pt(int(x), int(math.Round((1-placeIn(low, high, floats[i]))*float64(plotBounds.Dy()-1))))
	}
	picture := image.NewNRGBA(plotBounds)
	draw.Draw(picture, plotBounds, image.White, image.Point{}, draw.Src)
	marks := map[int]color.NRGBA{} // by x. They are drawn last, so that no line hides one
	for i, number := range floats {
		previous := i - columns
		switch {
		case !grid.IsFinite(number):
			marks[pointOf(i).X] = offScale(number)
		case previous >= 0 && grid.IsFinite(floats[previous]):
			drawLine(picture, pointOf(previous), pointOf(i), lineColours[i%columns])
		default:
			drawLine(picture, pointOf(i), pointOf(i), lineColours[i%columns])
		}
	}
	for x, colour := range marks {
		drawLine(picture, image.Pt(x, 0), image.Pt(x, plotBounds.Dy()-1), colour)
	}
	note := offScaleKey
	if low <= high {
		note = fmt.Sprintf("the bottom is %s, the top is %s, %s", boundText(low, array.DType), boundText(high, array.DType), note)
	}
	if array.DType.Kind == types.KindComplex {
		note = "magnitudes: " + note
	}
	if step > 1 {
		note = fmt.Sprintf("a sample of %d rows: %s", rows, note)
	}
	return note, png.Encode(out, picture)
}

func drawLine(picture *image.NRGBA, from, to image.Point, colour color.NRGBA) {
	reach := to.Sub(from)
	steps := max(reach.X, -reach.X, reach.Y, -reach.Y, 1)
	for step := range steps + 1 {
		at := from.Add(reach.Mul(step).Div(steps))
		picture.SetNRGBA(at.X, at.Y, colour)
	}
}
