package export

import (
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/grid"
)

func drawn(t *testing.T, picture string, floats []float64, shape ...int64) image.Image {
	t.Helper()
	data, _ := binary.Append(nil, binary.LittleEndian, floats)
	element := types.FloatType{Layout: types.Layout{Label: "float64", Bytes: 8}}
	numbers, _ := types.Strided{Memory: types.Bytes{Data: data}, Element: element, Shape: shape, Strides: types.Contiguous(8, shape)}.Numbers()
	path := filepath.Join(t.TempDir(), "picture.png")
	work := grid.Work{Context: t.Context(), Progress: func(float64) {}}
	if _, err := SaveWith(path, grid.Array{Numbers: numbers}, work, Options{Picture: picture}); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	decoded, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func expectPixel(t *testing.T, picture image.Image, x, y int, want color.NRGBA) {
	t.Helper()
	if got := color.NRGBAModel.Convert(picture.At(x, y)); got != want {
		t.Errorf("the pixel at %d, %d is %v, not %v", x, y, got, want)
	}
}

func TestAnImageKeepsItsChannels(t *testing.T) {
	pixels := []float64{10, 20, 30, 40, 0, math.NaN(), 0, 255}
	expectPixel(t, drawn(t, "rgba", pixels, 1, 2, 4), 0, 0, color.NRGBA{10, 20, 30, 40})
	opaque := drawn(t, "rgb", pixels, 2, 1, 4)
	expectPixel(t, opaque, 0, 0, color.NRGBA{10, 20, 30, 255})
	expectPixel(t, opaque, 0, 1, nanColour)
	expectPixel(t, drawn(t, "rgb", []float64{0, 0.2, 1}, 1, 1, 3), 0, 0, color.NRGBA{0, 51, 255, 255})
}

func TestASampledHeatMapKeepsWhatIsNotFinite(t *testing.T) {
	const columns = 3 * longestSide
	floats := make([]float64, 2*columns)
	floats[columns+301], floats[columns+302] = math.NaN(), math.Inf(1)
	floats[columns-1] = math.Inf(-1)
	picture := drawn(t, "heat", floats, 2, columns)
	expectPixel(t, picture, 100, 1, nanColour)
	expectPixel(t, picture, longestSide-1, 0, infColour)
	expectPixel(t, picture, 100, 0, color.NRGBA{68, 1, 84, 255})
}

func TestALinePlotSpansItsRangeAndMarksANaN(t *testing.T) {
	picture := drawn(t, "line", []float64{-1, 7, math.NaN(), 7}, 4)
	expectPixel(t, picture, 128, 511, lineColours[0])
	expectPixel(t, picture, 384, 0, lineColours[0])
	expectPixel(t, picture, 512, 0, color.NRGBA{255, 255, 255, 255}) // the line is broken
	expectPixel(t, picture, 640, 200, nanColour)
}
