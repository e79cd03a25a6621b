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

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/export"
	"github.com/dap-numba/dap-numba/types/grid"
)

// arrayFamily holds the requests of our own that docs/requests.md describes.
func arrayFamily() family {
	return family{
		map[string]command{
			"dap-numba/arrayInfo":      handler(stopped, (*session).arrayInfo),
			"dap-numba/arrayCells":     handler(stopped, (*session).arrayCells),
			"dap-numba/arrayFloats":    handler(stopped, (*session).arrayFloats),
			"dap-numba/arrayHistogram": handler(stopped, (*session).arrayHistogram),
			"dap-numba/arrayFind":      handler(stopped, (*session).arrayFind),
			"dap-numba/arraySave":      handler(stopped, (*session).arraySave),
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
}

func (s *session) arrayNode(arguments arrayArguments) (types.Node, error) {
	if arguments.Reference != 0 {
		row, err := s.branch(arguments.Reference)
		if err != nil {
			return types.Node{}, err
		}
		return row.node(), nil
	}
	if arguments.Expression == "" {
		return types.Node{}, errors.New(`name the array with an "expression" or a "variablesReference"`)
	}
	return s.evaluateIn(arguments.FrameID, arguments.Expression)
}

func selectFrom(node types.Node, selection grid.Selection) (grid.Array, error) {
	array, err := grid.Of(node.Value)
	if err != nil {
		return array, fmt.Errorf("cannot read %.80s as an array: %w", node.Name, err)
	}
	return array.Select(selection)
}

// readArray does some work on the selected elements in the background, if there are not too many.
func (s *session) readArray(arguments arrayArguments, doing string, limit int64, read func(grid.Array, grid.Work) (any, error)) (body any, err error) {
	node, err := s.arrayNode(arguments)
	if err != nil {
		return nil, err
	}
	array, err := selectFrom(node, arguments.Selection)
	if err != nil {
		return nil, err
	}
	if array.Count() > limit {
		return nil, fmt.Errorf("%d elements are selected, and the limit is %d: give the axes a count or a step", array.Count(), limit)
	}
	err = s.task.Run(fmt.Sprintf("%s %.40s", doing, node.Name), func(ctx context.Context, progress func(float64)) (err error) {
		body, err = read(array, grid.Work{Context: ctx, Progress: progress})
		return err
	})
	return body, err
}

func (s *session) arrayInfo(arguments arrayArguments) (any, error) {
	node, err := s.arrayNode(arguments)
	if err != nil {
		return nil, err
	}
	array, err := selectFrom(node, arguments.Selection)
	if err != nil {
		return nil, err
	}
	body := map[string]any{"type": node.Value.TypeName(), "shape": array.Shape, "variablesReference": arguments.Reference}
	if array.IsNumeric() {
		body["dtype"] = array.DType.String()
	}
	if arguments.Reference == 0 { // so that the expression is worked out only once
		key := nodeKey{frame: arguments.FrameID, name: arguments.Expression}
		body["variablesReference"] = s.stop.nodes.add(key, branch{key.frame, func() types.Node { return node }})
	}
	return body, nil
}

func (s *session) arrayCells(arguments arrayArguments) (any, error) {
	return s.readArray(arguments, "Reading", mostCells, func(array grid.Array, work grid.Work) (any, error) {
		cells := make([]string, 0, array.Count())
		err := array.EachText(work, types.RowWidth, func(text string) error {
			cells = append(cells, text)
			return nil
		})
		return map[string]any{"shape": array.Shape, "cells": cells}, err
	})
}

// arrayFloats sends bytes, since JSON has no NaN.
func (s *session) arrayFloats(arguments arrayArguments) (any, error) {
	return s.readArray(arguments, "Sampling", mostFloats, func(array grid.Array, work grid.Work) (any, error) {
		floats, err := array.Floats(work)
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

func (s *session) arrayHistogram(arguments histogramArguments) (any, error) {
	const usualBins = 64
	return s.readArray(arguments.arrayArguments, "Measuring", math.MaxInt64, func(array grid.Array, work grid.Work) (any, error) {
		return array.Histogram(work, cmp.Or(arguments.Bins, usualBins))
	})
}

type findArguments struct {
	arrayArguments
	What  string  `json:"what"`
	After []int64 `json:"after"`
}

func (s *session) arrayFind(arguments findArguments) (any, error) {
	return s.readArray(arguments.arrayArguments, "Searching", math.MaxInt64, func(array grid.Array, work grid.Work) (any, error) {
		index, err := array.Find(work, arguments.What, arguments.After)
		if index == nil {
			return struct{}{}, err
		}
		return map[string]any{"index": index}, err
	})
}

type saveArguments struct {
	arrayArguments
	Path string `json:"path"`
}

func (s *session) arraySave(arguments saveArguments) (any, error) {
	if !filepath.IsAbs(arguments.Path) {
		return nil, fmt.Errorf("the path must be absolute, not %.200q", arguments.Path)
	}
	return s.readArray(arguments.arrayArguments, "Saving", math.MaxInt64, func(array grid.Array, work grid.Work) (any, error) {
		note, err := export.Save(arguments.Path, array, work)
		return map[string]any{"shape": array.Shape, "note": note}, err
	})
}
