package debugpy

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
)

const agentModule = "__import__('sys').modules['_dap_numba.arrays']"

// releaseArrays is an expression that lets go of the arrays that describeArray has kept alive.
const releaseArrays = agentModule + ".release()"

// describeArray gives an expression whose result arrayFrom can read.
func describeArray(expression string) string {
	return agentModule + ".describe((" + expression + "\n))"
}

// arrayFrom makes an array that reads the program's memory as its rows are shown.
func arrayFrom(result string, mem types.Memory) (types.Value, error) {
	var found struct {
		Error          string
		Kind, Name     string
		Size           uint64
		Address        int64
		Shape, Strides []int64
	}
	if err := json.Unmarshal([]byte(strings.Trim(result, "'")), &found); err != nil || len(found.Shape) != len(found.Strides) {
		return nil, errors.New(result) // debugpy gives an exception as the result
	}
	if found.Error != "" {
		return nil, errors.New(found.Error)
	}
	rank := len(found.Shape)
	catalogue := numba.NewCatalogue([]numba.Description{
		{Kind: "array", Name: "ndarray", Of: 2, Text: found.Name, Rank: rank, RowNames: slices.Repeat([]string{"ndarray"}, rank)},
		{Kind: found.Kind, Name: found.Name, Size: found.Size},
	})
	const headerAddr = 0xdead << 48 // outside every process
	header, _ := binary.Append(nil, binary.LittleEndian, slices.Concat([]int64{0, 0, 0, int64(found.Size), found.Address}, found.Shape, found.Strides))
	return catalogue.Type(1).At(types.Overlay{Top: types.Bytes{Base: headerAddr, Data: header}, Rest: mem}, headerAddr), nil
}
