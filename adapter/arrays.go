package adapter

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"path/filepath"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/export"
	"github.com/dap-numba/dap-numba/types/grid"
	"github.com/dap-numba/dap-numba/types/ndarray"
)

// arrayFamily holds the requests of our own that docs/requests.md describes.
func arrayFamily() family {
	return family{
		map[string]command{
			"dap-numba/arrayInfo":      handler(stopped, arrayInfo),
			"dap-numba/arrayCells":     handler(stopped, arrayCells),
			"dap-numba/arrayFloats":    handler(stopped, arrayFloats),
			"dap-numba/arrayHistogram": handler(stopped, arrayHistogram),
			"dap-numba/arrayFind":      handler(stopped, arrayFind),
			"dap-numba/arraySave":      handler(stopped, arraySave),
		},
		func(*dap.Capabilities) {},
	}
}

// These keep a response within the limit on a message.
const (
	mostCells  = 1 << 14
	mostFloats = 1 << 20
)

// arrayArguments name an array, by an expression or by a reference, and a part of it.
type arrayArguments struct {
	Expression string `json:"expression"`
	FrameID    int    `json:"frameId"`
	Reference  int    `json:"variablesReference"`
	grid.Selection
	// Fields makes the fields of records a further axis.
	Fields bool `json:"fields"`
}

// selection is the part of an array that a request names.
type selection struct {
	grid.Array
	whole     grid.Array
	container debugger.Container // of the whole array
	node      types.Node
}

func selectArray(r *request, arguments arrayArguments) (found selection, err error) {
	found.container, err = namedArray(r, arguments)
	if err != nil {
		return found, err
	}
	found.node, err = found.container.Node(r.query)
	if err != nil {
		return found, err
	}
	found.whole, err = grid.Of(found.node.Value)
	if err == nil && arguments.Fields {
		found.whole, err = found.whole.Table()
	}
	if err != nil {
		return found, fmt.Errorf("cannot read %.80s as an array: %w", found.node.Name, err)
	}
	found.Array, err = found.whole.Select(arguments.Selection)
	return found, err
}

func namedArray(r *request, arguments arrayArguments) (debugger.Container, error) {
	if arguments.Reference != 0 {
		return r.stop.Container(arguments.Reference)
	}
	if arguments.Expression == "" {
		return nil, errors.New(`name the array with an "expression" or a "variablesReference"`)
	}
	return open(r, arguments.FrameID, arguments.Expression)
}

// readArray does some work on the selected elements in the background, if there are not too many.
func readArray(r *request, arguments arrayArguments, doing string, limit int64, read func(selection, grid.Work) (any, error)) (body any, err error) {
	array, err := selectArray(r, arguments)
	if err != nil {
		return nil, err
	}
	if array.Count() > limit {
		return nil, fmt.Errorf("%d elements are selected, and the limit is %d: give the axes a count or a step", array.Count(), limit)
	}
	err = r.query.Run(fmt.Sprintf("%s %.40s", doing, array.node.Name), func(ctx context.Context, progress func(float64)) (err error) {
		body, err = read(array, grid.Work{Context: ctx, Progress: progress})
		return err
	})
	return body, err
}

func arrayInfo(r *request, arguments arrayArguments) (any, error) {
	array, err := selectArray(r, arguments)
	if err != nil {
		return nil, err
	}
	body := map[string]any{"type": array.node.Value.TypeName(), "shape": array.Shape, "variablesReference": arguments.Reference}
	if array.IsNumeric() {
		body["dtype"] = array.DType.String()
	}
	if columns := array.Columns(); columns != nil {
		body["fields"] = describeColumns(columns)
	}
	if storage := storageOf(array.node.Value); storage != "" {
		body["storage"] = storage
	}
	if arguments.Reference == 0 { // so that the expression is worked out only once
		key := debugger.Key{Frame: arguments.FrameID, Name: arguments.Expression}
		body["variablesReference"] = r.stop.Reference(key, array.container)
	}
	return body, nil
}

type field struct {
	Name  string `json:"name"`
	Path  []any  `json:"path"`
	DType string `json:"dtype,omitempty"`
}

func describeColumns(columns []grid.Column) []field {
	fields := make([]field, len(columns))
	for i, column := range columns {
		fields[i] = field{Name: column.Name, Path: column.Path}
		if number, ok := column.Number(); ok {
			fields[i].DType = number.DType.String()
		}
	}
	return fields
}

// storageOf tells an array from others of its shape. It is "" for one that an expression has computed.
func storageOf(value types.Value) string {
	regular, ok := value.(types.Regular)
	if !ok || ndarray.IsTemporary(regular.Elements()) {
		return ""
	}
	return fmt.Sprintf("%#x %d", regular.Elements().Addr, regular.Elements().Strides)
}

func arrayCells(r *request, arguments arrayArguments) (any, error) {
	return readArray(r, arguments, "Reading", mostCells, func(array selection, work grid.Work) (any, error) {
		cells := make([]string, 0, array.Count())
		err := array.EachText(work, types.RowWidth, func(text string) error {
			cells = append(cells, text)
			return nil
		})
		return map[string]any{"shape": array.Shape, "cells": cells}, err
	})
}

type floatsArguments struct {
	arrayArguments
	KeepNonFinite bool `json:"keepNonFinite"`
}

// arrayFloats sends bytes, since JSON has no NaN.
func arrayFloats(r *request, arguments floatsArguments) (any, error) {
	return readArray(r, arguments.arrayArguments, "Sampling", mostFloats, func(array selection, work grid.Work) (_ any, err error) {
		var floats []float64
		if arguments.KeepNonFinite {
			floats, err = array.whole.Sample(work, arguments.Selection)
		} else {
			floats, err = array.Floats(work)
		}
		data := make([]byte, 0, 8*len(floats))
		for _, number := range floats {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(number))
		}
		return map[string]any{"shape": array.Shape, "data": data}, err
	})
}

type histogramArguments struct {
	arrayArguments
	Bins int `json:"bins"`
}

func arrayHistogram(r *request, arguments histogramArguments) (any, error) {
	const usualBins = 64
	return readArray(r, arguments.arrayArguments, "Measuring", math.MaxInt64, func(array selection, work grid.Work) (any, error) {
		return array.Histogram(work, cmp.Or(arguments.Bins, usualBins))
	})
}

type findArguments struct {
	arrayArguments
	What  string  `json:"what"`
	After []int64 `json:"after"`
}

func arrayFind(r *request, arguments findArguments) (any, error) {
	return readArray(r, arguments.arrayArguments, "Searching", math.MaxInt64, func(array selection, work grid.Work) (any, error) {
		index, err := array.Find(work, arguments.What, arguments.After)
		if index == nil {
			return struct{}{}, err
		}
		return map[string]any{"index": index}, err
	})
}

type saveArguments struct {
	arrayArguments
	Path    string `json:"path"`
	Picture string `json:"picture"`
}

func arraySave(r *request, arguments saveArguments) (any, error) {
	if !filepath.IsAbs(arguments.Path) {
		return nil, fmt.Errorf("the path must be absolute, not %.200q", arguments.Path)
	}
	options := export.Options{Fields: arguments.Fields, Picture: arguments.Picture}
	arguments.Fields = false // the part is of whole records
	return readArray(r, arguments.arrayArguments, "Saving", math.MaxInt64, func(array selection, work grid.Work) (any, error) {
		note, err := export.SaveWith(arguments.Path, array.Array, work, options)
		return map[string]any{"shape": array.Shape, "note": note}, err
	})
}
