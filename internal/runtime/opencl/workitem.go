package opencl

import (
	"fmt"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/vectors"
)

// triple is an id or a size: x, y, z.
type triple [3]int64

func (t triple) String() string { return fmt.Sprintf("(%d, %d, %d)", t[0], t[1], t[2]) }

func (t triple) with(other triple, combine func(a, b int64) int64) *triple {
	return &triple{combine(t[0], other[0]), combine(t[1], other[1]), combine(t[2], other[2])}
}

// unflatten gives the ids for a linear one.
func unflatten(id int64, size triple) triple {
	return triple{id % size[0], id / size[0] % size[1], id / size[0] / size[1]}
}

func sum(a, b int64) int64     { return a + b }
func product(a, b int64) int64 { return a * b }

// workItem holds what the work-item functions return. What is not known is nil, or 0.
type workItem struct {
	globalID, localID, groupID                *triple
	globalSize, localSize, groupCount, offset *triple
	dimensions                                int64
}

func (w workItem) String() string {
	if w.globalID == nil {
		return ""
	}
	return "work-item " + w.globalID.String()
}

// scope names each row after its function, which is how an expression finds it.
func (w workItem) scope() engine.Scope {
	scope := engine.Scope{Name: "Work-item"}
	add := func(name string, value types.Value) {
		scope.Variables = append(scope.Variables, types.Field{Name: name, Access: name, Value: value})
	}
	unknown := types.Unavailable{Reason: "the runtime does not show it here"}
	names := []string{"global_id", "local_id", "group_id", "global_size", "local_size", "num_groups", "global_offset"}
	for i, axes := range []*triple{w.globalID, w.localID, w.groupID, w.globalSize, w.localSize, w.groupCount, w.offset} {
		if axes == nil {
			add("get_"+names[i], unknown)
		} else {
			add("get_"+names[i], vectors.Number{Scalar: vectors.ULong, Lanes: []uint64{uint64(axes[0]), uint64(axes[1]), uint64(axes[2])}}.Value())
		}
	}
	if w.dimensions == 0 {
		add("get_work_dim", unknown)
	} else {
		add("get_work_dim", vectors.Integer(vectors.Scalar{Class: vectors.Unsigned, Size: 4}, uint64(w.dimensions)).Value())
	}
	return scope
}
