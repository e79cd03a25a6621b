package kernel

import (
	"math"

	"github.com/dap-numba/dap-numba/internal/expr/clc"
	"github.com/dap-numba/dap-numba/internal/expr/condition/x86"
	"github.com/dap-numba/dap-numba/vectors"
)

func (c *compiler) call(node clc.Call) operand {
	if node.Own != nil {
		return nil
	}
	function, isOfNumbers := clc.Builtin(node.Name)
	if !isOfNumbers {
		return eachLane(1, func(int) *value { return c.workItem(node) })
	}
	if len(node.Arguments) != function.Arity {
		return nil
	}
	arguments := make([]operand, function.Arity)
	samples := make([]vectors.Number, function.Arity)
	for i, argument := range node.Arguments {
		arguments[i] = c.operand(argument)
		if !arguments[i].isNumber() || arguments[i][0].IsBool {
			return nil
		}
		samples[i] = arguments[i].sample()
	}
	result, err := function.Call(samples)
	if err != nil {
		return nil
	}
	return c.builtin(node.Name, arguments, result)
}

// builtin takes arguments that the function allows, and some number of the result's type.
func (c *compiler) builtin(name string, arguments []operand, result vectors.Number) operand {
	x := arguments[0]
	switch name {
	case "isnan":
		return c.truths(x, func(i int) x86.Branch { return c.isNaN(x[i]) })
	case "isinf":
		return c.truths(x, func(i int) x86.Branch { return c.compareWithInfinity("==", x[i]) })
	case "isfinite":
		return c.truths(x, func(i int) x86.Branch { return c.compareWithInfinity("<", x[i]) })
	case "signbit":
		return c.truths(x, func(i int) x86.Branch { return c.hasSignBit(x[i]) })
	case "fabs", "abs":
		return eachLane(len(x), func(i int) *value { return c.absolute(x[i]) })
	case "sqrt":
		return eachLane(len(x), func(i int) *value { return c.squareRoot(x[i]) })
	case "min", "max", "fmin", "fmax":
		a, b := c.convertLike(x, result), c.convertLike(arguments[1], result)
		if a == nil || b == nil {
			return nil
		}
		return eachLane(len(a), func(i int) *value { return c.extreme(name == "max" || name == "fmax", a[i], b[i]) })
	case "any", "all":
		signs := make([]x86.Branch, len(x))
		for i, lane := range x {
			signs[i] = c.hasSignBit(lane)
		}
		return operand{c.outcome(c.Join(name == "any", signs), vectors.Integer(vectors.Int, 1))}
	}
	return nil
}

func (c *compiler) compareWithInfinity(operator string, x *value) x86.Branch {
	infinity := c.constant(vectors.Integer(vectors.Double, math.Float64bits(math.Inf(1))))
	return c.compare(operator, c.absolute(x), c.convert(infinity, x.Scalar))
}

// headerWords gives where the answer for x lies.
var headerWords = map[string]int{
	"get_group_id": GroupIDWord, "get_local_size": LocalSizeWord, "get_num_groups": NumGroupsWord,
	"get_global_offset": GlobalOffsetWord, "get_global_size": GlobalSizeWord,
}

func (c *compiler) workItem(node clc.Call) *value {
	if node.Name == "get_work_dim" && len(node.Arguments) == 0 {
		return c.convert(c.word(headerWord(WorkDimWord)), vectors.Scalar{Class: vectors.Unsigned, Size: 4})
	}
	if len(node.Arguments) != 1 {
		return nil
	}
	argument := c.scalar(node.Arguments[0])
	if argument == nil || !argument.isConstant || argument.isFloat() || argument.bits > 2 {
		return nil
	}
	axis := int(argument.bits)
	switch node.Name {
	case "get_local_id":
		return c.word(localID(axis))
	case "get_global_id":
		return c.globalID(axis)
	}
	if word, ok := headerWords[node.Name]; ok {
		return c.word(headerWord(word + axis))
	}
	return nil
}
