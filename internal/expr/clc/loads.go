package clc

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/vectors"
)

var loadName = regexp.MustCompile(`^vload(?:(a?_half)(2|3|4|8|16)?|(2|3|4|8|16))$`)

// load is vloadN, vload_halfN or vloada_halfN.
func (e *evaluator) load(name string, arguments []types.Value) (types.Value, error) {
	if err := checkCount(arguments, 2); err != nil {
		return nil, err
	}
	match := loadName.FindStringSubmatch(name)
	lanes, _ := strconv.Atoi(match[2] + match[3]) // 0 if there is none
	lanes = max(lanes, 1)
	stride := int64(lanes)
	if match[1] == "a_half" && lanes == 3 {
		stride = 4
	}
	offset, err := expr.AsIndex(arguments[0])
	if err != nil {
		return nil, err
	}
	if offset > farthest || offset < -farthest {
		return nil, fmt.Errorf("the offset %d is too large", offset)
	}
	source := arguments[1]
	if _, isPointer := pointerIn(source); !isPointer {
		return nil, fmt.Errorf("it needs a pointer, not %s", describe(source))
	}
	elements := make([]types.Value, lanes)
	for i := range elements {
		if elements[i], err = e.element(source, offset*stride+int64(i)); err != nil {
			return nil, err
		}
	}
	return e.apply(operation{compute: func(parts []vectors.Number) (vectors.Number, error) {
		first := parts[0]
		switch {
		case first.IsVector() || first.IsBool:
			return first, fmt.Errorf("it needs a pointer to scalars, not %s", source.TypeName())
		case match[1] == "":
			return vectors.Join(first.Scalar, lanes, parts)
		case first.Class != vectors.Floating || first.Size != 2:
			return first, fmt.Errorf("it needs a half *, not %s", source.TypeName())
		}
		return vectors.Join(vectors.Float, lanes, parts)
	}}, elements...)
}
