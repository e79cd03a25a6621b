package clc

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/vectors"
)

var (
	conversion = regexp.MustCompile(`^(convert|as)_([a-z]+[0-9]*)(_sat)?(?:_(rt[ezpn]))?$`)
	halfLoad   = regexp.MustCompile(`^vload_half(2|3|4|8|16)?$`)
)

func checkCount(arguments []types.Value, wanted int) error {
	if len(arguments) != wanted {
		return fmt.Errorf("it takes %d arguments, not %d", wanted, len(arguments))
	}
	return nil
}

func call(name string, arguments []types.Value, variables []types.Field) (types.Value, error) {
	if strings.HasPrefix(name, "get_") {
		return workItemFunction(name, arguments, variables)
	}
	if match := halfLoad.FindStringSubmatch(name); match != nil {
		lanes, _ := strconv.Atoi(match[1]) // 0 if there is none
		return loadHalves(max(lanes, 1), arguments)
	}
	function, ok := vectors.Functions[name]
	if !ok {
		function, ok = conversionNamed(name)
	}
	if !ok {
		return nil, errors.New("it is not one of the built-in functions that an expression can call")
	}
	if err := checkCount(arguments, function.Arity); err != nil {
		return nil, err
	}
	return arithmetic(function.Call)(arguments)
}

func conversionNamed(name string) (vectors.Function, bool) {
	match := conversion.FindStringSubmatch(name)
	if match == nil {
		return vectors.Function{}, false
	}
	to, ok := builtinType(match[2])
	saturate, mode := match[3] != "", vectors.Rounding(match[4])
	return vectors.Function{Arity: 1, Call: func(n []vectors.Number) (vectors.Number, error) {
		switch {
		case match[1] == "as":
			return n[0].Reinterpret(to.scalar, to.lanes)
		case len(n[0].Lanes) != to.lanes:
			return n[0], fmt.Errorf("it needs %d lanes, and %s has %d", to.lanes, n[0].TypeName(), len(n[0].Lanes))
		case saturate && to.scalar.Class == vectors.Floating:
			return n[0], errors.New("_sat is only for integer types")
		}
		return n[0].Convert(to.scalar, saturate, mode)
	}}, ok && !to.scalar.IsBool && (match[1] == "convert" || !saturate && mode == "")
}

// workItemFunction reads the variable of the same name, which a kernel's frames have.
func workItemFunction(name string, arguments []types.Value, variables []types.Field) (types.Value, error) {
	value, ok := types.Lookup(variables, name)
	if !ok {
		return nil, errors.New("it is not a work-item function, or this frame is not in a kernel")
	}
	if err := expr.Available(value); err != nil {
		return nil, err
	}
	if _, perAxis := value.(vectors.Vector); !perAxis {
		return value, checkCount(arguments, 0)
	}
	if err := checkCount(arguments, 1); err != nil {
		return nil, err
	}
	axes, _ := vectors.NumberOf(value) // it is computed, so it can be read
	axis, err := expr.AsIndex(arguments[0])
	switch {
	case 0 <= axis && axis < int64(len(axes.Lanes)):
		return sizeValue(axes.Lanes[axis]), err
	case strings.HasSuffix(name, "_size") || name == "get_num_groups":
		return sizeValue(1), nil
	}
	return sizeValue(0), nil
}

func loadHalves(lanes int, arguments []types.Value) (types.Value, error) {
	if err := checkCount(arguments, 2); err != nil {
		return nil, err
	}
	offset, err := expr.AsIndex(arguments[0])
	if err != nil {
		return nil, err
	}
	halves := make([]types.Value, lanes)
	for i := range halves {
		if halves[i], err = index(arguments[1], offset*int64(lanes)+int64(i)); err != nil {
			return nil, err
		}
	}
	return arithmetic(func(parts []vectors.Number) (vectors.Number, error) {
		if parts[0].Class != vectors.Floating || parts[0].Size != 2 {
			return parts[0], fmt.Errorf("it needs a half *, not %s", arguments[1].TypeName())
		}
		return vectors.Join(vectors.Float, lanes, parts)
	})(halves)
}
