package numba

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/dap-numba/dap-numba/types"
)

// What Python's operators and built-in functions need to know of a value.

// Class is Python's name for the class that a value stands for.
func Class(value types.Value) string {
	switch value := value.(type) {
	case boolValue:
		return "bool"
	case types.Int:
		return "int"
	case types.Float:
		return "float"
	case Complex:
		return "complex"
	case Array:
		return "numpy.ndarray"
	case record:
		return "numpy.void"
	case moment:
		return "time"
	case enumCase:
		return "enum"
	case list:
		return "list"
	case tuple, namedTuple:
		return "tuple"
	case dict:
		return "dict"
	case set:
		return "set"
	case object:
		return value.class
	case text:
		return map[bool]string{false: "str", true: "bytes"}[value.isBytes]
	case interval:
		return map[bool]string{false: "range", true: "slice"}[value.typ.isSlice]
	}
	if value.TypeName() == None.TypeName() {
		return "NoneType"
	}
	return value.TypeName()
}

// Items gives what iterating over a value would: a dict's keys, a string's characters.
func Items(value types.Value) (types.Sequence, bool) {
	switch value := value.(type) {
	case dict:
		return value.keys(), true
	case text:
		return list{"list", value.length, value.Item}, true
	case namedTuple:
		return list{"list", int64(len(value.members)), value.member}, true
	case record:
		return list{"list", int64(len(value.members)), value.member}, true
	case interval:
		return value.items()
	case Array:
		return list{"list", value.Len(), value.Item}, len(value.Shape) > 0
	case types.Sequence:
		return list{"list", value.Len(), value.Item}, true
	}
	return nil, false
}

func (v interval) items() (types.Sequence, bool) {
	var parts [3]*big.Int
	for i := range parts {
		part, ok := v.parts[i].Value.(types.Int)
		if !ok || v.typ.isSlice {
			return nil, false
		}
		parts[i] = BigInt(part)
	}
	start, stop, step := parts[0], parts[1], parts[2]
	length := new(big.Int).Sub(stop, start)
	if step.Sign() == 0 || length.Sign() != step.Sign() {
		return list{name: "list"}, true
	}
	length.Add(length, step).Sub(length, big.NewInt(int64(step.Sign()))).Quo(length, step)
	first, stride := v.parts[0].Value.(types.Int), v.parts[2].Value.(types.Int)
	return list{"list", length.Int64(), func(i int64) types.Value {
		return types.Int{Type: first.Type, Bits: first.Bits + uint64(i)*stride.Bits}
	}}, length.IsInt64()
}

// BigInt gives an integer's value, whatever its sign.
func BigInt(n types.Int) *big.Int {
	if n.Type.Signed {
		return big.NewInt(int64(n.Bits))
	}
	return new(big.Int).SetUint64(n.Bits)
}

// Values gives a dict's, in the order of its keys.
func Values(value types.Value) (types.Sequence, bool) {
	whole, ok := value.(dict)
	return list{"list", whole.length, whole.item}, ok
}

// NewList makes a list, or a tuple, that lies nowhere in the program.
func NewList(length int64, item func(i int64) types.Value, isTuple bool) types.Value {
	if isTuple {
		return tuple{list{"tuple", length, item}}
	}
	return list{"list", length, item}
}

// longestString bounds what an expression reads of one.
const longestString = 16 << 20

// Characters reads a str or a bytes.
func Characters(value types.Value) ([]rune, error) {
	whole, _ := value.(text)
	if whole.length > longestString {
		return nil, fmt.Errorf("an expression can work on strings of up to %d characters", longestString)
	}
	return whole.read(longestString)
}

// Substring slices a str or a bytes. Only a step other than 1 makes it read anything.
func Substring(value types.Value, start, count, step int64) (types.Value, error) {
	whole, _ := value.(text)
	if step == 1 {
		whole.addr, whole.length = whole.addr+uint64(start)*whole.width, count
		return whole, nil
	}
	characters, err := Characters(value)
	if err != nil {
		return nil, err
	}
	picked := make([]rune, count)
	for i := range count {
		picked[i] = characters[start+i*step]
	}
	return NewString(picked, whole.isBytes), nil
}

// Truth is Python's bool(), for any number and for the values of this package.
func Truth(value types.Value) (truth, known bool, err error) {
	if number, ok := AsComplex(value); ok {
		return number != 0, true, nil
	}
	switch value := value.(type) {
	case Array:
		return value.truth()
	case record:
		return false, false, nil
	}
	if items, ok := Items(value); ok {
		return items.Len() > 0, true, nil
	}
	return false, Class(value) == "NoneType", nil
}

func (v Array) truth() (truth, known bool, err error) {
	switch v.Count() {
	case 0:
		return false, true, errors.New("ValueError: The truth value of an empty array is ambiguous. Use `array.size > 0` to check that an array is not empty")
	case 1:
		return Truth(v.First())
	}
	return false, true, errors.New("ValueError: The truth value of an array with more than one element is ambiguous. Use a.any() or a.all()")
}
