package vectors

import (
	"cmp"
	"fmt"
	"math"
)

// rank orders the types as the usual arithmetic conversions do.
func (s Scalar) rank() uint64 {
	switch {
	case s.IsBool:
		return 0
	case s.Class == Floating:
		return 100 + s.Size
	case s.Class == Unsigned:
		return 2*s.Size + 1
	}
	return 2 * s.Size
}

// promoted widens a small scalar to int. A vector's lanes stay as they are.
func (n Number) promoted() Number {
	if !n.IsVector() && n.rank() < Int.rank() {
		return n.as(Int)
	}
	return n
}

// Balance brings two operands to one type.
func Balance(a, b Number) (Number, Number, error) {
	switch {
	case a.IsVector() && b.IsVector():
		if a.TypeName() != b.TypeName() {
			return a, b, fmt.Errorf("%s and %s cannot be mixed: use convert_%[1]s", a.TypeName(), b.TypeName())
		}
		return a, b, nil
	case b.IsVector():
		b, a, err := Balance(b, a)
		return a, b, err
	case a.IsVector():
		if b.rank() > a.rank() {
			return a, b, fmt.Errorf("%s has a greater rank than the lanes of %s: cast it to %s", b.TypeName(), a.TypeName(), a.Scalar)
		}
		return a, b.as(a.Scalar).widen(len(a.Lanes)), nil
	}
	a, b = a.promoted(), b.promoted()
	if a.rank() < b.rank() {
		return a.as(b.Scalar), b, nil
	}
	return a, b.as(a.Scalar), nil
}

func (n Number) needsIntegers(operator string) error {
	if n.Class == Floating {
		return fmt.Errorf("%s needs integers, not %s", operator, n.TypeName())
	}
	return nil
}

// Unary applies + - ~ or !.
func Unary(operator string, n Number) (Number, error) {
	if operator == "!" {
		return n.truth(func(i int) bool { return !n.IsTrue(i) }), nil
	}
	n = n.promoted()
	if operator == "~" {
		return build(n.Scalar, len(n.Lanes), func(i int) uint64 { return ^n.Lanes[i] }), n.needsIntegers(operator)
	}
	return build(n.Scalar, len(n.Lanes), func(i int) uint64 {
		switch {
		case operator == "+":
			return n.Lanes[i]
		case n.Class == Floating:
			return n.Lanes[i] ^ 1<<(8*n.Size-1)
		}
		return -n.Lanes[i]
	}), nil
}

var comparisons = map[string]func(order int) bool{
	"<": func(o int) bool { return o < 0 }, "<=": func(o int) bool { return o <= 0 }, "==": func(o int) bool { return o == 0 },
	">": func(o int) bool { return o > 0 }, ">=": func(o int) bool { return o >= 0 }, "!=": func(o int) bool { return o != 0 },
}

// order compares a lane of two numbers of one type. Neither may be NaN.
func order(a, b Number, lane int) int {
	switch a.Class {
	case Floating:
		return cmp.Compare(a.float(lane), b.float(lane))
	case Signed:
		return cmp.Compare(int64(a.Lanes[lane]), int64(b.Lanes[lane]))
	}
	return cmp.Compare(a.Lanes[lane], b.Lanes[lane])
}

// IsComparison recognises < <= == != >= and >.
func IsComparison(operator string) bool { return comparisons[operator] != nil }

// Binary applies any operator but an assignment. It does not short-circuit.
func Binary(operator string, a, b Number) (Number, error) {
	if operator == "<<" || operator == ">>" {
		return shift(operator, a.promoted(), b)
	}
	a, b, err := Balance(a, b)
	switch accepts := comparisons[operator]; {
	case err != nil:
		return a, err
	case accepts != nil:
		return a.truth(func(i int) bool {
			if a.isNaN(i) || b.isNaN(i) {
				return operator == "!="
			}
			return accepts(order(a, b, i))
		}), nil
	case operator == "&&":
		return a.truth(func(i int) bool { return a.IsTrue(i) && b.IsTrue(i) }), nil
	case operator == "||":
		return a.truth(func(i int) bool { return a.IsTrue(i) || b.IsTrue(i) }), nil
	case a.Class == Floating && floatOperators[operator] != nil:
		return a.mapFloats(func(i int) float64 { return floatOperators[operator](a.float(i), b.float(i)) }), nil
	case a.Class == Floating:
		return a, a.needsIntegers(operator)
	case operator == "/" || operator == "%":
		return divide(operator, a, b)
	}
	return build(a.Scalar, len(a.Lanes), func(i int) uint64 { return integerOperators[operator](a.Lanes[i], b.Lanes[i]) }), nil
}

var floatOperators = map[string]func(x, y float64) float64{
	"+": func(x, y float64) float64 { return x + y }, "-": func(x, y float64) float64 { return x - y },
	"*": func(x, y float64) float64 { return x * y }, "/": func(x, y float64) float64 { return x / y },
}

var integerOperators = map[string]func(x, y uint64) uint64{
	"+": func(x, y uint64) uint64 { return x + y }, "-": func(x, y uint64) uint64 { return x - y }, "*": func(x, y uint64) uint64 { return x * y },
	"&": func(x, y uint64) uint64 { return x & y }, "|": func(x, y uint64) uint64 { return x | y }, "^": func(x, y uint64) uint64 { return x ^ y },
}

// mapFloats rounds a double for each lane. For one operation on narrower floats, that is exact.
func (n Number) mapFloats(lane func(i int) float64) Number {
	return build(Double, len(n.Lanes), func(i int) uint64 { return math.Float64bits(lane(i)) }).as(n.Scalar)
}

func divide(operator string, a, b Number) (result Number, err error) {
	result = build(a.Scalar, len(a.Lanes), func(i int) uint64 {
		x, y := a.Lanes[i], b.Lanes[i]
		switch {
		case y == 0:
			err = Undefined("division by zero")
			return 0
		case a.Class == Signed && int64(y) == -1 && x != 0 && a.wrap(-x) == x:
			err = Undefined("the division overflows")
			return 0
		}
		quotient := x / y
		if a.Class == Signed {
			quotient = uint64(int64(x) / int64(y))
		}
		if operator == "%" {
			return x - quotient*y
		}
		return quotient
	})
	return result, err
}

// shift takes the count modulo the lane's width, unlike C.
func shift(operator string, a, count Number) (Number, error) {
	if err := cmp.Or(a.needsIntegers(operator), count.needsIntegers(operator)); err != nil {
		return a, err
	}
	if count = count.widen(len(a.Lanes)); len(count.Lanes) != len(a.Lanes) {
		return a, fmt.Errorf("%s cannot be shifted by %s", a.TypeName(), count.TypeName())
	}
	return build(a.Scalar, len(a.Lanes), func(i int) uint64 {
		switch by := count.Lanes[i] % (8 * a.Size); {
		case operator == "<<":
			return a.Lanes[i] << by
		case a.Class == Signed:
			return uint64(int64(a.Lanes[i]) >> by)
		default:
			return a.Lanes[i] >> by
		}
	}), nil
}

// Select is the ternary operator with a vector condition. Each lane's top bit chooses.
func Select(condition, yes, no Number) (Number, error) {
	if err := condition.needsIntegers("a vector condition"); err != nil {
		return yes, err
	}
	lanes := len(condition.Lanes)
	if !yes.IsVector() && !no.IsVector() { // they are not promoted
		if yes.rank() >= no.rank() {
			yes = yes.widen(lanes)
		} else {
			no = no.widen(lanes)
		}
	}
	yes, no, err := Balance(yes, no)
	if err == nil && (len(yes.Lanes) != lanes || yes.Size != condition.Size) {
		err = fmt.Errorf("a %s cannot choose between values of %s: the lanes differ in number or size", condition.TypeName(), yes.TypeName())
	}
	if err != nil {
		return yes, err
	}
	return build(yes.Scalar, lanes, func(i int) uint64 {
		if condition.signBit(i) {
			return yes.Lanes[i]
		}
		return no.Lanes[i]
	}), nil
}
