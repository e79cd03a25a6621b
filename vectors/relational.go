package vectors

import (
	"fmt"
	"math"
	"slices"
)

// relationalFunctions are the specification's, with the shuffles.
func relationalFunctions() map[string]Function {
	all := map[string]Function{
		"any": {1, func(a []Number) (Number, error) { return countSigns(a[0], 1) }},
		"all": {1, func(a []Number) (Number, error) { return countSigns(a[0], len(a[0].Lanes)) }},

		"isnan":    testOfOne(Number.isNaN),
		"signbit":  testOfOne(Number.signBit),
		"isnormal": testOfOne(Number.isNormal),
		"isinf":    testOfOne(func(n Number, i int) bool { return math.IsInf(n.float(i), 0) }),
		"isfinite": testOfOne(func(n Number, i int) bool { return math.Abs(n.float(i)) <= math.MaxFloat64 }),

		"islessgreater": testOfTwo(func(x, y float64) bool { return x < y || x > y }),
		"isordered":     testOfTwo(func(x, y float64) bool { return !math.IsNaN(x) && !math.IsNaN(y) }),
		"isunordered":   testOfTwo(func(x, y float64) bool { return math.IsNaN(x) || math.IsNaN(y) }),

		"select":    {3, selectLanes},
		"bitselect": {3, selectBits},
		"shuffle":   {2, func(a []Number) (Number, error) { return shuffle(a[:1], a[1]) }},
		"shuffle2":  {3, func(a []Number) (Number, error) { return shuffle(a[:2], a[2]) }},
	}
	for name, operator := range map[string]string{"isequal": "==", "isnotequal": "!=", "isgreater": ">", "isgreaterequal": ">=", "isless": "<", "islessequal": "<="} {
		all[name] = ofFloats(2, func(a []Number) (Number, error) { return Binary(operator, a[0], a[1]) })
	}
	return all
}

func testOfOne(test func(n Number, lane int) bool) Function {
	return ofFloats(1, func(a []Number) (Number, error) {
		return a[0].truth(func(i int) bool { return test(a[0], i) }), nil
	})
}

func testOfTwo(test func(x, y float64) bool) Function {
	return ofFloats(2, func(a []Number) (Number, error) {
		return a[0].truth(func(i int) bool { return test(a[0].float(i), a[1].float(i)) }), nil
	})
}

var leastNormal = map[uint64]float64{2: 0x1p-14, 4: 0x1p-126, 8: 0x1p-1022}

func (n Number) isNormal(lane int) bool {
	size := math.Abs(n.float(lane))
	return leastNormal[n.Size] <= size && size <= math.MaxFloat64
}

// countSigns says whether enough lanes have their top bit set.
func countSigns(n Number, enough int) (Number, error) {
	if n.Class != Signed {
		return n, fmt.Errorf("it needs signed integers, not %s", n.TypeName())
	}
	for i := range n.Lanes {
		if n.signBit(i) {
			enough--
		}
	}
	return n.Lane(0).truth(func(int) bool { return enough <= 0 }), nil
}

// selectLanes is select(no, yes, condition).
func selectLanes(a []Number) (Number, error) {
	condition := a[2]
	sides, err := unify(a[:2])
	switch {
	case err != nil:
		return a[0], err
	case condition.IsVector():
		return Select(condition, sides[1], sides[0])
	case sides[0].IsVector():
		return a[0], fmt.Errorf("it needs a condition for each lane of %s, not %s", sides[0].TypeName(), condition.TypeName())
	case condition.IsTrue(0):
		return sides[1], condition.needsIntegers("the condition")
	}
	return sides[0], condition.needsIntegers("the condition")
}

func selectBits(arguments []Number) (Number, error) {
	a, err := unify(arguments)
	if err != nil {
		return arguments[0], err
	}
	return build(a[0].Scalar, len(a[0].Lanes), func(i int) uint64 { return a[0].Lanes[i]&^a[2].Lanes[i] | a[1].Lanes[i]&a[2].Lanes[i] }), nil
}

func shuffle(sources []Number, mask Number) (Number, error) {
	first, last := sources[0], sources[len(sources)-1]
	isOddSized := func(n Number) bool { return len(n.Lanes)%2 != 0 }
	switch {
	case first.TypeName() != last.TypeName():
		return first, fmt.Errorf("%s and %s cannot be mixed", first.TypeName(), last.TypeName())
	case isOddSized(first) || isOddSized(mask):
		return first, fmt.Errorf("it needs 2, 4, 8 or 16 lanes, not %s and %s", first.TypeName(), mask.TypeName())
	case mask.Scalar != first.unsigned():
		return first, fmt.Errorf("the mask for %s needs lanes of %s, not %s", first.TypeName(), first.unsigned(), mask.Scalar)
	}
	lanes := slices.Concat(first.Lanes, last.Lanes) // one source twice comes to the same
	return build(first.Scalar, len(mask.Lanes), func(i int) uint64 { return lanes[mask.Lanes[i]%uint64(len(lanes))] }), nil
}
