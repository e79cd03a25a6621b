package python

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/internal/expr/python/syntax"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
	"github.com/dap-numba/dap-numba/types/numba"
)

func (e *evaluator) attribute(node syntax.Attribute) (types.Value, error) {
	// An attribute of one of the program's modules is a variable with a dotted name.
	if value, ok := types.Lookup(e.variables, syntax.Dotted(node)); ok {
		return value, nil
	}
	owner, err := e.operand(node.Owner)
	if err != nil {
		return nil, err
	}
	if value, ok := attributeOf(owner, node.Name); ok {
		return value, nil
	}
	if known, ok := owner.(module); ok {
		return nil, fmt.Errorf("AttributeError: module '%s' has no attribute '%s' that an expression can use", known.name, node.Name)
	}
	return nil, fmt.Errorf("AttributeError: '%s' object has no attribute '%s' that an expression can use", classOf(owner), node.Name)
}

func attributeOf(owner types.Value, name string) (types.Value, bool) {
	if method, ok := methodsOf(owner)[name]; ok {
		method.self = owner
		return method, true
	}
	_, isNumber := dtypeOf(owner)
	switch array, isArray := owner.(numba.Array); {
	case isArray:
		return arrayAttribute(array, name)
	case isNumber:
		return numberAttribute(owner, name)
	case classOf(owner) == "numpy.void":
		field, ok := types.Member(owner, name)
		return element(field), ok
	}
	return types.Member(owner, name)
}

var arrayProperties = strings.Fields("T ctypes dtype flat imag itemsize nbytes ndim real shape size strides")

func arrayAttribute(array numba.Array, name string) (types.Value, bool) {
	switch numbers, isNumeric := array.Numbers(); {
	case name == "T":
		return array.View(ndarray.Transpose(array.Strided)), true
	case name == "flat":
		flat, err := ndarray.Reshape(array.Strided, []int64{array.Count()})
		return array.View(flat), err == nil
	case isNumeric && (name == "real" || name == "imag"):
		return numba.ArrayOf(ndarray.Part(numbers, name == "imag")), true
	}
	if value, ok := array.Attribute(name); ok {
		return value, true
	}
	return array.Field(name) // as Numba allows
}

func numberAttribute(number types.Value, name string) (part types.Value, ok bool) {
	dtype, _ := dtypeOf(number)
	switch n, isInt := integerIn(number); {
	case isNumPys(number) && name == "T":
		return number, true
	case isNumPys(number) && name != "real" && name != "imag":
		return numba.ArrayOf(ndarray.Scalar(dtype, 0.0)).Attribute(name)
	case isComplex(number):
		part, ok = types.Member(plain(number), name)
	case name == "real" && isInt && isPythonNumber(number):
		part, _ = newInt(n) // it has been an operand, so it is within the limit
		ok = true
	case name == "real":
		part, ok = number, true
	case name == "imag" && isInt && isPythonNumber(number):
		part, ok = newInt64(0), true
	case name == "imag":
		part, ok = numba.ArrayOf(ndarray.Scalar(dtype, 0.0)).First(), true
	}
	if ok && isNumPys(number) {
		part = element(part)
	}
	return part, ok
}

func methodsOf(owner types.Value) map[string]function {
	switch {
	case isNumPys(owner):
		return arrayMethods()
	case classOf(owner) == "dict":
		return dictMethods()
	}
	return nil
}

func membersOf(value types.Value, operator string) []expr.Word {
	if operator != "." {
		return nil
	}
	words := expr.Words("method", slices.Collect(maps.Keys(methodsOf(value)))...)
	_, isNumber := dtypeOf(value)
	switch value := value.(type) {
	case module:
		return wordsFor(value.members)
	case numba.Array:
		return slices.Concat(words, expr.Words("property", arrayProperties...), expr.Words("field", value.FieldNames()...))
	case types.Composite:
		for _, field := range value.Fields() {
			words = append(words, expr.Word{Text: field.Name, Kind: "field"})
		}
	}
	switch {
	case isNumber:
		words = append(words, expr.Words("property", "real", "imag")...)
	case classOf(value) == "enum":
		words = append(words, expr.Words("property", "name", "value")...)
	}
	return words
}

func ownWords(string) []expr.Word {
	return append(wordsFor(builtins()), expr.Words("keyword", "and", "or", "not", "if", "else", "in", "is")...)
}

func wordsFor(values map[string]types.Value) (words []expr.Word) {
	for name, value := range values {
		kind := "value"
		switch value.(type) {
		case function:
			kind = "function"
		case module:
			kind = "module"
		}
		words = append(words, expr.Word{Text: name, Kind: kind})
	}
	return words
}
