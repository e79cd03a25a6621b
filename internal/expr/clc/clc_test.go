package clc_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/internal/expr/clc"
	"github.com/dap-numba/dap-numba/internal/expr/clc/clctest"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/vectors"
)

// Numbers are held against real kernels and NumPy in e2e. Here is what needs a program's names, and the errors.

const base, bufferSize = 0x10000, 32

// memory has two buffers of eight floats, which count from 0. It counts the bytes that are read.
type memory struct {
	types.Bytes
	read *int
}

func (m memory) ReadMemory(buf []byte, addr uint64) error {
	*m.read += len(buf)
	return m.Bytes.ReadMemory(buf, addr)
}

func (memory) Extent(addr uint64) (start, end uint64, ok bool) {
	start = addr &^ (bufferSize - 1)
	return start, start + bufferSize, start == base || start == base+2*bufferSize
}

var (
	floatType = vectors.Float.Type(1)
	cellType  = c.Struct{Layout: types.Layout{Label: "cell", Bytes: 8}, Members: []c.Member{{Name: "m", Type: floatType}, {Name: "q", Offset: 4, Type: floatType}}}
	modeType  = c.Int{Layout: types.Layout{Label: "enum mode", Bytes: 4}, Names: map[int64]string{0: "OFF", 5: "FAST"}}
)

// echo shows the bytes that it is passed.
func echo(parameters ...types.Type) clc.Function {
	return clc.Function{Parameters: parameters, Call: func(_ types.Task, arguments [][]byte) (types.Value, error) {
		return types.Text{Text: fmt.Sprintf("%x", arguments)}, nil
	}}
}

type fixture struct {
	program   clctest.Program
	variables []types.Field
	read      int
	calls     int
}

func newFixture() *fixture {
	f := &fixture{}
	mem := memory{types.Bytes{Base: base}, &f.read}
	for i := range 24 {
		mem.Data = binary.LittleEndian.AppendUint32(mem.Data, math.Float32bits(float32(i)))
	}
	f.variables = []types.Field{
		{Name: "a", Value: c.PointerTo(floatType).Value(mem, base)},
		{Name: "out", Value: c.PointerTo(floatType).Value(mem, base+2*bufferSize)},
		{Name: "svm", Value: c.PointerTo(floatType).To(mem, base)},
		{Name: "n", Value: vectors.Integer(vectors.Int, 3).Value()},
		{Name: "n2", Value: vectors.Integer(vectors.Int, 7).Value()},
		{Name: "OFF", Value: vectors.Integer(vectors.Int, 9).Value()},
		{Name: "v", Value: vectors.Float.Type(3).At(mem, base)},
		{Name: "unset", Value: types.Unavailable{Type: "const real", Reason: "it has not been set"}},
	}
	f.program = clctest.Program{
		Defines: []string{
			"TILE 4", "SUM 1 + 2", "EMPTY", "SQUARE(x) ((x) * (x))", "CAT(a,b) a ## b", "XCAT(a,b) CAT(a, b)", "CAT3(a,b,c) a ## b ## c", "ZERO() 0",
			"CALL(f,...) f(__VA_ARGS__)", "OPTIONAL(f,x,...) f(x, ## __VA_ARGS__)", "n2 (n2 + 1)", "PING PONG", "PONG PING", "ALIAS SQUARE", "T float",
			"mean(x,y) 0", "NEXT a + 1", "M_PI 3", "f(a) a*g", "g(a) f(a)", "TWICE(x) x + x",
		},
		Enumerators: map[string]types.Value{"FAST": modeType.FromBits(5, 32), "OFF": modeType.FromBits(0, 32)},
		Types: map[string]types.Type{
			"cell": cellType, "struct cell": cellType, "enum mode": modeType, "real": types.FloatType{Layout: types.Layout{Label: "real", Bytes: 4}},
		},
		Functions: map[string]clc.Function{
			"numbers": echo(floatType, vectors.Scalar{Class: vectors.Unsigned, Size: 1}.Type(3)),
			"places":  echo(c.PointerTo(floatType), cellType),
			"one": {Call: func(types.Task, [][]byte) (types.Value, error) {
				f.calls++
				return vectors.Integer(vectors.Long, 1).Value(), nil
			}},
		},
	}
	return f
}

func (f *fixture) evaluate(text string) (expr.Result, error) {
	return clc.In(f.program)(types.Inline{}, text, f.variables)
}

func shown(value types.Value) string {
	return value.TypeName() + ": " + types.Summary(value, types.Style{})
}

func TestValues(t *testing.T) {
	for text, want := range map[string]string{
		"TILE * SUM":                      "int: 6",
		"SQUARE(SQUARE(n + 1)) EMPTY":     "int: 256",
		"ALIAS(n) + ZERO()":               "int: 9",
		"CAT(1, 2) + CAT(, n) + CAT(n, )": "int: 18",
		"CAT3(1, , 2) CAT(<, <) 1":        "int: 24",
		"(XCAT(T, TILE))(1)":              "float4: (1.0, 1.0, 1.0, 1.0)",
		"CAT(TI, LE)":                     "int: 4",
		"CALL(max, (1, 2), n)":            "int: 3",
		"OPTIONAL(abs, -1)":               "uint: 1",
		"OPTIONAL(min, 5, 4)":             "int: 4",
		"n2":                              "int: 8",
		"TWICE(n2)":                       "int: 16",
		"M_PI":                            "int: 3",
		"a[0:4].mean()":                   "float: 1.5",

		"FAST + OFF":                      "uint: 14",
		"(enum mode)5":                    "enum mode: FAST",
		"(real)n":                         "real: 3.0",
		"((cell*)a)[1]":                   "cell: {m = 2.0, q = 3.0}",
		"((__global struct cell *)a)->q":  "float: 1.0",
		"((cell*)a)[::2].q":               "float[2]: float[2] [1.0, 5.0]",
		"sizeof(cell) + sizeof(cell *)":   "ulong: 16",
		"sizeof unset + sizeof(a[0:8:2])": "ulong: 20",
		"(n ? 1 : unset) / 2":             "float: 0.5",
		"n ? 1 : (float)one()":            "float: 1.0",
		"one() ? 2 : one()":               "long: 2",

		"numbers(1, 2)":             ": [0000803f 02020200]",
		"places(a + 1, *(cell *)a)": ": [0400010000000000 000000000000803f]",

		"a[0:3] - out[0:3]":     "float[3]: float[3] [-16.0, -16.0, -16.0]",
		"svm,2":                 "float[2]: float[2] [0.0, 1.0]",
		"a[8:8].sum()":          "float: 0.0",
		"n > 5 && a[0:2]":       "bool[2]: bool[2] [false, false]",
		"&a[7] - a":             "long: 7",
		"(6 / (int)a[0:3])[2]":  "int: 3",
		"(6 / (int)a[0:3])[0]":  "int: <unavailable: at [0]: division by zero>",
		"*&a[1:8:2][1] + 0.25f": "float: 3.25",
	} {
		result, err := newFixture().evaluate(text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := shown(result.Value); got != want {
			t.Errorf("%s is %s, not %s", text, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"PING":             "no variable named PING",
		"SQUARE":           "no variable named SQUARE",
		"f(2)(9)":          "no variable named g", // the standard's own example, as GCC and Clang read it
		"SQUARE(1, 2)":     "SQUARE takes 1 arguments, not 2",
		"SQUARE(1":         "closing bracket",
		"CAT(n, +)":        "does not give one token",
		"CAT(T, TILE)":     "no variable named TTILE",
		"--n":              "cannot change a variable",
		"a[1, 2]":          "unexpected",
		"(cell)n":          "cast a pointer instead",
		"(union u *)a":     "there is no type union u",
		"n ? 1 : one()":    "put a cast before it",
		"numbers(1)":       "takes 2 arguments",
		"numbers(a, 1)":    "argument 1: float * cannot be passed as float",
		"places(a, n)":     "argument 2: int cannot be passed as cell",
		"places(a[:], n)":  "a slice cannot be passed",
		"a - out":          "different buffers",
		"a[0:4] - out":     "slice both",
		"a[0:4] - a[0:5]":  "slices of 4 and 5",
		"(int *)a[0:4]":    "not a slice",
		"a[0:9]":           "outside a buffer",
		"a[0:4][-1:]":      "outside a slice",
		"a[4:2]":           "no range",
		"a[::0]":           "cannot be zero",
		"svm[2:]":          "length of this float * is not known",
		"~(a[:] > 1)":      "write !",
		"a[:] % 2":         "needs integers",
		"((cell*)a)[:] +1": "not a slice of cell",
		"a[0:0].max()":     "zero-size",
		"a[:].median()":    "no method median",
		"vload4(2, a)":     "outside a buffer",
		"mul24(1<<23, 1)":  "undefined",
		"ilogb(0.0f)":      "depend on the device",

		"(1 / (int)a[:]).sum()": "at [0]: division by zero",
		strings.Repeat("SQUARE(", 40) + "n" + strings.Repeat(")", 40): "expand to too much",
	} {
		if _, err := newFixture().evaluate(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestCostFollowsWhatIsLookedAt(t *testing.T) {
	for _, text := range []string{"exp(a[:]) - out[:]", "n > 5 && a[:].sum() > one()", "n ? 1 : a[:].max()", "sizeof(a[:].sum())"} {
		f := newFixture()
		_, err := f.evaluate(text)
		if checked := 4 * 4; err != nil || f.read > checked || f.calls > 0 { // the ends of two slices
			t.Errorf("%s read %d bytes and made %d calls: %v", text, f.read, f.calls, err)
		}
	}
}

func TestBareListIsAssignedAsVector(t *testing.T) {
	f := newFixture()
	target, _ := types.Lookup(f.variables, "v")
	result, err := f.evaluate("(1, 2, n)")
	if err != nil {
		t.Fatal(err)
	}
	converted, err := result.ConvertFor(target)
	if err != nil || shown(converted) != "float3: (1.0, 2.0, 3.0)" {
		t.Errorf("got %v, %v", converted, err)
	}
}

func TestPathOfMacroTakesAnIndex(t *testing.T) {
	if result, err := newFixture().evaluate("NEXT"); err != nil || result.Path != "(NEXT)" {
		t.Errorf("got %q, %v", result.Path, err)
	}
}

func TestSliceIsNoCondition(t *testing.T) {
	result, err := newFixture().evaluate("a[:] > 100")
	if err != nil {
		t.Fatal(err)
	}
	if holds, err := expr.Truth(result.Value); err == nil {
		t.Errorf("it was taken to be %v", holds)
	}
}
