package vectors_test

import (
	"strconv"
	"testing"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/vectors"
)

// The sizes are those of the OpenCL C specification, "Built-in Scalar Data Types".
var laneSizes = map[string]uint64{
	"char": 1, "uchar": 1, "short": 2, "ushort": 2, "int": 4, "uint": 4, "long": 8, "ulong": 8, "half": 2, "float": 4, "double": 8,
}

func TestSizesAndLanes(t *testing.T) {
	for element, size := range laneSizes {
		for lanes, room := range map[int]uint64{2: 2, 3: 4, 4: 4, 8: 8, 16: 16} {
			name := element + strconv.Itoa(lanes)
			typ, ok := vectors.Parse(name)
			if !ok || typ.Size() != size*room {
				t.Fatalf("%s: found %v, with size %d", name, ok, typ.Size())
			}
			// With no padding in memory, a read of it would show.
			vector := typ.At(types.Bytes{Data: make([]byte, size*uint64(lanes))}, 0).(vectors.Vector)
			if len(vector.Fields()) != lanes {
				t.Errorf("%s has %d rows", name, len(vector.Fields()))
			}
			for _, lane := range vector.Fields() {
				if text := types.Summary(lane.Value, types.Style{}); text != "0" && text != "0.0" {
					t.Errorf("%s.%s is %s", name, lane.Name, text)
				}
			}
		}
	}
	for _, name := range []string{"float", "float1", "float5", "bool2", "size_t2"} {
		if _, ok := vectors.Parse(name); ok {
			t.Errorf("%s is no vector", name)
		}
	}
}
