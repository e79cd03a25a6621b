package condition

import (
	"encoding/binary"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/internal/expr/condition/x86"
	"github.com/dap-numba/dap-numba/internal/expr/python"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
)

var (
	seed       = flag.Uint64("seed", 1, "for the conditions and the values that they are tried on")
	conditions = flag.Int("conditions", 400, "how many to compare")
)

// The record's variables, by their types' numbers.
var (
	descriptions = []numba.Description{
		{Kind: "int", Name: "int64", Size: 8}, {Kind: "float", Name: "float64", Size: 8}, {Kind: "float", Name: "float32", Size: 4},
		{Kind: "bit", Size: 1}, {Kind: "int", Name: "int8", Size: 1}, {Kind: "uint", Name: "uint32", Size: 4}, {Kind: "uint", Name: "uint64", Size: 8},
		{Kind: "bool", Size: 1}, {Kind: "int", Name: "int16", Size: 2},
		{Kind: "array", Of: 2, Rank: 2, RowNames: []string{"row"}}, {Kind: "array", Of: 3, Rank: 1}, {Kind: "array", Of: 1, Rank: 1}, {Kind: "array", Of: 8, Rank: 1},
		{Kind: "record", Size: 10, Members: []numba.Member{{Name: "id", Type: 9}, {Name: "x", Offset: 2, Type: 2}}}, {Kind: "array", Of: 14, Rank: 1},
		{Kind: "tuple", Size: 16, Members: []numba.Member{{Type: 1}, {Offset: 8, Type: 2}}},
		{Kind: "instance", Text: "Box", Members: []numba.Member{{Name: "count", Type: 1}, {Name: "data", Offset: 8, Type: 11}}},
		{Kind: "constant", Name: "none", Text: "None"},
		{Kind: "complex", Name: "complex128", Size: 16}, {Kind: "complex", Name: "complex64", Size: 8}, {Kind: "array", Of: 19, Rank: 1},
	}
	variableTypes = map[string][]int{
		"i": {1}, "j": {1}, "v": {2}, "w": {2}, "h": {3}, "yes": {4}, "small": {5}, "u": {6}, "big": {7}, "total": {1, 2}, "maybe": {18, 2},
		"grid": {10}, "row": {11}, "picks": {12}, "flags": {13}, "recs": {15}, "pair": {16}, "box": {17}, "z": {19}, "narrow": {20}, "zs": {21},
	}
	numbers = strings.Fields("i j i j v w h yes small u big total maybe grid[i,j] grid[-1][j] row[i] row[picks[j]] picks[i] flags[j] recs[i].id recs[j]['x'] " +
		"z.real z.imag narrow.imag zs[i].real abs(z) np.abs(z) abs(narrow) abs(zs[j]) " +
		"pair[0] pair[-1] box.count box.data[i] len(row) grid.shape[-1] grid.size 0 1 2 -3 200 2**62 0.1 2.5 -0.0 1e308 True np.inf math.nan")
	edgyIntegers = []int64{0, 1, -1, 127, -128, 200, 1<<31 - 1, 1<<53 + 1, 1 << 62, math.MaxInt64, math.MinInt64}
	edgyFloats   = []float64{0, 0.1, float64(float32(0.1)), 2.5, 1 << 53, 1e200, -1e308, 3e38, math.Inf(1), math.Inf(-1), math.NaN()}
)

// machine has a record and some code in this very process.
type machine struct {
	*rand.Rand
	data, code []byte
	base       uint64
	used       uint64
	catalogue  *numba.Catalogue
	variables  map[string]Variable
	// tame keeps to values with which nothing unusual happens.
	tame bool
	// counter is the Site's.
	counter uint64
}

func addressOfBytes(data []byte) uint64 { return uint64(uintptr(unsafe.Pointer(&data[0]))) }

// The filter is called with the record in rbp, and returns whether it chose the trap. Go wants xmm15 to be zero.
var (
	enter = []byte{0x55, 0x48, 0x89, 0xc5, 0xe9, filterAt - 9, 0, 0, 0}
	leave = func(result byte) []byte { return []byte{0x5d, 0x45, 0x0f, 0x57, 0xff, 0xb8, result, 0, 0, 0, 0xc3} }
)

const trapAt, skipAt, filterAt, scratchAt, variablesEnd = 16, 32, 48, 8, 4096

func newMachine(t *testing.T) *machine {
	memory, err := unix.Mmap(-1, 0, 1<<20, unix.PROT_READ|unix.PROT_WRITE|unix.PROT_EXEC, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(memory) })
	m := &machine{
		Rand: rand.New(rand.NewPCG(*seed, 0)), data: memory[:1<<14], code: memory[1<<14:], base: addressOfBytes(memory),
		catalogue: numba.NewCatalogue(descriptions), variables: map[string]Variable{},
	}
	copy(m.code, enter)
	copy(m.code[trapAt:], leave(1))
	copy(m.code[skipAt:], leave(0))
	offset := uint64(128)
	for _, name := range names() {
		v := Variable{State: offset}
		for i, number := range variableTypes[name] {
			v.Versions = append(v.Versions, Version{States: []int32{int32(i + 1), int32(i + 11)}, Offset: offset + 8 + 80*uint64(i), Type: m.catalogue.Type(number)})
		}
		m.variables[name], offset = v, offset+168
	}
	return m
}

func names() []string { return slices.Sorted(maps.Keys(variableTypes)) }

func (m *machine) compile(texts ...string) bool {
	at := addressOfBytes(m.code)
	code, ok := Compile(Site{
		Record: Address{Register: backend.RBP}, Scratch: scratchAt, ScratchWords: 8, Trap: at + trapAt, Skip: at + skipAt, Counter: m.counter,
		Lookup: func(name string) (Variable, bool) { v, ok := m.variables[name]; return v, ok },
	}, texts)
	if ok {
		copy(m.code[filterAt:], code(at+filterAt))
	}
	return ok
}

func (m *machine) traps() bool {
	entry := unsafe.Pointer(&m.code[0])
	closure := &entry
	return (*(*func(record uint64) bool)(unsafe.Pointer(&closure)))(m.base)
}

func (m *machine) put(offset uint64, words ...uint64) {
	for i, word := range words {
		binary.LittleEndian.PutUint64(m.data[offset+8*uint64(i):], word)
	}
}

func (m *machine) allocate(size uint64) uint64 {
	m.used += size
	return m.used - size
}

// fill puts a random value of some type at an offset.
func (m *machine) fill(number int, offset uint64) {
	d, isEdgy := descriptions[number-1], !m.tame && m.IntN(3) == 0
	var bits uint64
	switch d.Kind {
	case "int", "uint", "bit", "bool":
		if bits = uint64(m.IntN(3)); isEdgy {
			bits = uint64(edgyIntegers[m.IntN(len(edgyIntegers))])
		} else if !m.tame || d.Kind == "int" {
			bits -= uint64(m.IntN(3))
		}
	case "float":
		number := float64(m.IntN(9)-4) / 2
		if isEdgy {
			number = edgyFloats[m.IntN(len(edgyFloats))]
		}
		bits = types.FloatType{Layout: types.Layout{Bytes: d.Size}}.Bits(number)
	case "complex":
		half := map[uint64]int{16: 2, 8: 3}[d.Size]
		m.fill(half, offset)
		m.fill(half, offset+d.Size/2)
		return
	case "array": // of 3 on each axis, running backwards
		size := descriptions[d.Of-1].Size
		data := m.allocate(9 * size)
		for i := range uint64(9) {
			m.fill(d.Of, data+i*size)
		}
		m.put(offset, append([]uint64{0, 0, 0, size, m.base + data + 8*size}, [][]uint64{{3, -size}, {3, 3, -size, -(3 * size)}}[d.Rank-1]...)...)
	case "instance":
		info := m.allocate(128)
		m.put(offset, m.base+info)
		m.put(info+24, m.base+info+32)
		if offset = info + 32; isEdgy { // as before __init__
			clear(m.data[offset:][:96])
			return
		}
	}
	for _, member := range d.Members {
		m.fill(member.Type, offset+member.Offset)
	}
	if d.Members == nil {
		copy(m.data[offset:][:d.Size], binary.LittleEndian.AppendUint64(nil, bits))
	}
}

// shuffle gives every variable a new value, and lists them as the adapter would.
func (m *machine) shuffle() (fields []types.Field) {
	m.used = variablesEnd
	for _, name := range names() {
		v := m.variables[name]
		i := m.IntN(len(v.Versions))
		m.fill(variableTypes[name][i], v.Versions[i].Offset)
		if !m.tame && m.IntN(30) == 0 {
			m.put(v.State, 0)
			continue
		}
		m.put(v.State, uint64(v.Versions[i].States[m.IntN(2)]))
		fields = append(fields, types.Field{Name: name, Value: v.Versions[i].Type.At(types.Bytes{Base: m.base, Data: m.data}, m.base+v.Versions[i].Offset)})
	}
	return fields
}

// stops is the adapter's decision.
func stops(text string, variables []types.Field) bool {
	result, err := python.Evaluate(types.Inline{}, text, variables)
	if err != nil {
		return true
	}
	holds, err := expr.Truth(result.Value)
	return holds || err != nil
}

func (m *machine) pick(words string) string {
	all := strings.Fields(words)
	return all[m.IntN(len(all))]
}

func (m *machine) number(depth int) string {
	if depth == 0 || m.IntN(4) == 0 {
		return numbers[m.IntN(len(numbers))]
	}
	a, b := m.number(depth-1), m.number(depth-1)
	switch m.IntN(10) {
	case 4:
		return m.pick("math.exp np.exp math.log np.log math.log10 math.sin np.sin np.cos int math.floor math.ceil") + "(" + a + ")"
	case 5:
		return m.pick("min max") + "(" + a + "," + m.pick(a+"+1 "+b) + ")"
	case 0:
		return m.pick("- + ~ abs np.abs float math.sqrt np.sqrt np.isnan math.isinf np.isfinite math.fabs") + "(" + a + ")"
	case 1:
		return "((" + a + ")" + m.pick("**2 <<3 >>1 <<62 >>9 %2 //2") + ")"
	case 2:
		return m.pick("row picks flags") + "[" + a + "]"
	case 3:
		return "(" + a + m.pick("< == >=") + b + ")"
	}
	return "(" + a + m.pick("+ - * / + - * / // % & | ^") + b + ")"
}

func (m *machine) condition(depth int) string {
	if depth == 0 {
		comparison := func() string { return m.pick("< <= == != >= >") + m.number(1) }
		return m.number(2) + []string{"", comparison(), comparison(), comparison(), comparison() + comparison(), " in (1, 0.1, -2)", " not in [0]"}[m.IntN(7)]
	}
	a, b, c := m.condition(depth-1), m.condition(depth-1), m.condition(0)
	return []string{a, a, fmt.Sprintf("(%s and %s or %s)", a, b, c), fmt.Sprintf("(%s and not %s)", a, b), fmt.Sprintf("(%s if %s else %s)", a, b, c)}[m.IntN(5)]
}

// withBothEncodings runs a test with AVX, if the processor has it, and without.
func withBothEncodings(t *testing.T, test func(*testing.T)) {
	defer func(old bool) { x86.UseAVX = old }(x86.UseAVX)
	t.Run("native", test)
	x86.UseAVX = false
	t.Run("SSE", test)
}

func TestNoStopIsEverSkipped(t *testing.T) {
	withBothEncodings(t, func(t *testing.T) {
		m, passes, skipped := newMachine(t), 0, 0
		for range *conditions / 2 {
			text := m.condition(m.IntN(2))
			if !m.compile(text) {
				continue
			}
			for range 20 {
				variables := m.shuffle()
				stop, trap := stops(text, variables), m.traps()
				if stop && !trap {
					t.Fatalf("%s was skipped with %s", text, describe(variables))
				}
				if !stop {
					passes++
				}
				if !trap {
					skipped++
				}
			}
		}
		t.Logf("%d of %d passes that do not stop took no trap", skipped, passes)
		if skipped < passes*3/4 || passes < *conditions {
			t.Error("the filters skip too little for the test to say much")
		}
	})
}

func TestOnlyTrueConditionsAreCounted(t *testing.T) {
	const counterAt = 96
	m, counted := newMachine(t), 0
	m.counter = m.base + counterAt
	for range *conditions / 2 {
		text := m.condition(m.IntN(2))
		for compiled, round := m.compile(text), 0; compiled && round < 20; round++ {
			variables := m.shuffle()
			m.put(counterAt, 1)
			if m.traps() {
				continue
			}
			wasCounted := m.data[counterAt] == 0
			_, err := python.Evaluate(types.Inline{}, text, variables)
			if err != nil || wasCounted != stops(text, variables) || wasCounted != m.traps() {
				t.Fatalf("%s was counted: %v, with %s\n%v", text, wasCounted, describe(variables), err)
			}
			if wasCounted {
				counted++
			}
		}
	}
	if counted < *conditions {
		t.Errorf("only %d were counted", counted)
	}
}

func TestUsualConditionsTrapOnlyWhenTrue(t *testing.T) {
	withBothEncodings(t, func(t *testing.T) {
		m := newMachine(t)
		m.tame = true
		for _, texts := range [][]string{
			{"i > 0 and v < 0"}, {"i % 2 == 1 or not yes"}, {"-1 < i // 2 <= j"}, {"total > 1"}, {"grid[i, j] > grid[j][i] + h"}, {"row[picks[i]] == 0.5"},
			{"abs(v - w) > 1 if yes else flags[i]"}, {"(v > 0) & ~flags[j]"}, {"recs[i].x * recs[j]['id'] < pair[1]"}, {"box.data[box.count] >= len(row) - 2"},
			{"np.isnan(v / row[i])"}, {"small + 1 in (0, 2)"}, {"math.sqrt(v ** 2 + w ** 2) > 2"}, {"u + big == grid.size - 7"}, {"i == 1", "j == 2"},
			{"i == 2 and grid.sum() > -100"}, {"z.real > zs[i].imag"}, {"abs(z) > 1.7"}, {"np.abs(narrow) ** 2 < 2.1"}, {"math.exp(v) * w > 1.1"},
			{"abs(np.sin(v) - math.cos(w) * 2) > 0.7"}, {"math.log(abs(v) + 1) >= math.log10(7)"}, {"np.exp(h) < 0.9"},
			{"math.floor(v) == math.ceil(w)"}, {"int(v) < max(i, j)"}, {"min(v, w) > 0"},
		} {
			if !m.compile(texts...) {
				t.Fatalf("%q was not compiled", texts)
			}
			counts := map[bool]int{}
			for range 200 {
				variables := m.shuffle()
				stop := slices.ContainsFunc(texts, func(text string) bool { return stops(text, variables) })
				if counts[stop]++; stop != m.traps() {
					t.Fatalf("%q should stop: %v, with %s", texts, stop, describe(variables))
				}
			}
			if len(counts) != 2 {
				t.Errorf("%q was never both true and false", texts)
			}
		}
		for _, text := range []string{"grid.sum() > 0", "nope > 1", "i >", "True or i"} {
			if m.compile(text) && !m.traps() {
				t.Errorf("%s was skipped", text)
			}
		}
	})
}

func describe(variables []types.Field) (text string) {
	for _, v := range variables {
		text += fmt.Sprintf("\n%s = %s", v.Name, types.Summary(v.Value, types.Style{}))
	}
	return text
}
