package vectors

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/types"
)

// Swizzle selects lanes, as in v.xy, v.s0A or v.hi. The result reads and writes the vector's own.
func (v Vector) Swizzle(selector string) (types.Value, error) {
	lanes, err := v.Type.Select(selector)
	if err != nil {
		return nil, err
	}
	return ScalarOf(v.Type.Element).Type(len(lanes)).At(selection{v, lanes}, 0), nil
}

// Select gives the lanes that a swizzle names. The .hi and .odd of a 3-vector include its padding.
func (t Type) Select(selector string) (lanes []int, err error) {
	half := (t.Lanes + 1) / 2 // a 3-vector counts as 4 here
	if run, ok := map[string][2]int{"lo": {0, 1}, "hi": {half, 1}, "even": {0, 2}, "odd": {1, 2}}[selector]; ok {
		for i := range half {
			lanes = append(lanes, run[0]+i*run[1])
		}
		return lanes, nil
	}
	letters, alphabet := selector, coordinates
	if digits, ok := strings.CutPrefix(strings.ToLower(selector), "s"); ok && digits != "" {
		letters, alphabet = digits, "0123456789abcdef"
	} else if strings.ContainsAny(selector[:1], "rgba") {
		alphabet = "rgba"
	}
	for _, letter := range letters {
		switch lane := strings.IndexRune(alphabet, letter); {
		case lane < 0:
			return nil, fmt.Errorf("a %s has no .%s: use one of .xyzw, .rgba and .s0123, unmixed", t.Name(), selector)
		case lane >= t.Lanes:
			return nil, fmt.Errorf("a %s has no lane %c: it has only %d", t.Name(), letter, t.Lanes)
		default:
			lanes = append(lanes, lane)
		}
	}
	if len(lanes) > 1 && !slices.Contains(Widths, len(lanes)) {
		return nil, fmt.Errorf("there is no vector of %d lanes", len(lanes))
	}
	return lanes, nil
}

// selection is a memory in which some lanes of a vector lie side by side. It is used a lane at a time.
type selection struct {
	whole Vector
	lanes []int
}

var errPadding = errors.New("the fourth lane of a 3-vector is undefined")

func (s selection) place(addr uint64) (types.Place, error) {
	size := s.whole.Type.Element.Size()
	if addr/size >= uint64(len(s.lanes)) || s.lanes[addr/size] >= s.whole.Type.Lanes {
		return types.Place{}, errPadding
	}
	return types.Place{Memory: s.whole.Memory, Addr: s.whole.Addr + uint64(s.lanes[addr/size])*size}, nil
}

func (s selection) ReadMemory(buf []byte, addr uint64) error {
	place, err := s.place(addr)
	if err != nil {
		return err
	}
	return place.Memory.ReadMemory(buf, place.Addr)
}

func (s selection) WriteMemory(data []byte, addr uint64) error {
	if len(slices.Compact(slices.Sorted(slices.Values(s.lanes)))) < len(s.lanes) {
		return errors.New("a lane appears twice on the left")
	}
	place, err := s.place(addr)
	if err != nil { // what is meant for the padding goes nowhere
		return nil
	}
	return place.Write(data)
}

// Assign implements types.Assignable. It leaves a 3-vector's padding alone.
func (v Vector) Assign(value types.Value) (types.Value, error) {
	given, err := NumberOf(value)
	if err == nil {
		given, err = given.Cast(ScalarOf(v.Type.Element), v.Type.Lanes)
	}
	for i := 0; err == nil && i < v.Type.Lanes; i++ {
		err = types.Place{Memory: v.Memory, Addr: v.Addr + uint64(i)*given.Size}.WriteUint(given.Lanes[i], given.Size)
	}
	return v, err
}
