package python

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const realNumber = `(?:\d+(?:\.\d+)?(?:e[-+]\d+)?|nan|inf)`

var (
	arrayHeading = regexp.MustCompile(`^(\w+)\[[\d, ]*\] `)
	numeral      = regexp.MustCompile(`\(-?` + realNumber + `[-+]` + realNumber + `j\)|-?` + realNumber + `j?`)
)

// matches compares a rounded result element by element. Its dtype, its shape and any integers must be exact.
func (want expectation) matches(got string) bool {
	if got == want.Text || !want.Rounded {
		return got == want.Text
	}
	heading, dtype := "", want.Type
	if match := arrayHeading.FindStringSubmatch(want.Text); match != nil {
		heading, dtype = match[0], match[1]
	}
	got, hasHeading := strings.CutPrefix(got, heading)
	wanted := strings.TrimPrefix(want.Text, heading)
	if !hasHeading || numeral.ReplaceAllString(got, "#") != numeral.ReplaceAllString(wanted, "#") {
		return false
	}
	tolerance := want.tolerance(cmp.Or(dtype, "float64")) // Python's own numbers have no dtype
	return slices.EqualFunc(numeral.FindAllString(got, -1), numeral.FindAllString(wanted, -1), func(x, y string) bool {
		return x == y || tolerance > 0 && isInexact(x) && isInexact(y) && isWithin(parseElement(x), parseElement(y), tolerance)
	})
}

// tolerance is relative to the size of an element.
func (want expectation) tolerance(dtype string) float64 {
	switch dtype {
	case "float64", "complex128":
		return 1e-12
	case "float32", "complex64":
		if dtype == "complex64" && strings.Contains(want.Expression, "**") {
			return 1e-4 // NumPy's complex powers lose that much near overflow
		}
		return 2e-5
	case "float16":
		return 1e-2
	}
	return 0
}

func isInexact(number string) bool { return strings.ContainsAny(number, ".ej") }

func parseElement(text string) complex128 {
	text = strings.NewReplacer("j", "i", "+nan", "+NaN").Replace(text)
	number, err := strconv.ParseComplex(text, 128)
	if err != nil {
		panic(err) // the pattern has matched it
	}
	return number
}

// isWithin measures the error in each part of a complex number against its larger finite part.
func isWithin(got, want complex128, tolerance float64) bool {
	size := 0.0
	for _, part := range []float64{real(want), imag(want)} {
		if !math.IsNaN(part) && !math.IsInf(part, 0) {
			size = max(size, math.Abs(part))
		}
	}
	agree := func(x, y float64) bool {
		return x == y || math.IsNaN(x) && math.IsNaN(y) || math.Abs(x-y) <= tolerance*size
	}
	return agree(real(got), real(want)) && agree(imag(got), imag(want))
}

func TestEachElementHasItsOwnTolerance(t *testing.T) {
	for _, c := range []struct {
		got, want string
		matches   bool
	}{
		{"float32[2] [1000000.1, 0.50000006]", "float32[2] [1000000.0, 0.5]", true},
		{"float32[2] [1000000.0, 0.75]", "float32[2] [1000000.0, 0.5]", false},
		{"float32[1] [2e-09]", "float32[1] [1e-09]", false},
		{"float32[1, 2] [[1e+20, 1.0]]", "float32[2, 1] [[1e+20, 1.0]]", false},
		{"float64[1] [1.0000001]", "float32[1] [1.0]", false},
		{"int64[1] [9000000000000001]", "int64[1] [9000000000000000]", false},
		{"9000000000000001", "9000000000000000", false},
		{"(1e-17+1j)", "1j", true},
		{"(nan+2j)", "(nan+1j)", false},
		{"(inf+2j)", "(inf+1j)", false},
		{"-inf", "inf", false},
		{"1.0 (ignoring NaN)", "1.0", false},
	} {
		if matches := (expectation{Text: c.want, Rounded: true}).matches(c.got); matches != c.matches {
			t.Errorf("%s matches %s = %t", c.got, c.want, matches)
		}
	}
}
