package debugpy

import (
	"encoding/binary"
	"encoding/hex"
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

// errRaised means that the result is an exception's repr, which is how debugpy answers for the clipboard.
var errRaised = errors.New("the expression raised an exception")

// arrayFrom makes an array that reads the program's memory as its rows are shown.
func arrayFrom(result string, mem types.Memory) (types.Value, error) {
	var found struct {
		Error          string
		Kind, Name     string
		Size           uint64
		Address        int64
		Shape, Strides []int64
		Types          string // the element's catalogue, as JSON in hexadecimal
	}
	if err := json.Unmarshal([]byte(strings.Trim(result, "'")), &found); err != nil || len(found.Shape) != len(found.Strides) {
		return nil, errRaised
	}
	if found.Error != "" {
		return nil, errors.New(found.Error)
	}
	rank := len(found.Shape)
	descriptions := []numba.Description{{Kind: found.Kind, Name: found.Name, Size: found.Size}}
	if found.Types != "" { // an older agent describes only numbers
		text, _ := hex.DecodeString(found.Types) // a part of it is no JSON
		if err := json.Unmarshal(text, &descriptions); err != nil {
			return nil, err
		}
	}
	descriptions = append(descriptions, numba.Description{
		Kind: "array", Name: "ndarray", Of: 1, Text: found.Name, Rank: rank, RowNames: slices.Repeat([]string{"ndarray"}, rank),
	})
	array := numba.NewCatalogue(descriptions).Type(len(descriptions))
	const headerAddr = 0xdead << 48 // outside every process
	header, _ := binary.Append(nil, binary.LittleEndian, slices.Concat([]int64{0, 0, 0, int64(found.Size), found.Address}, found.Shape, found.Strides))
	return array.At(types.Overlay{Top: types.Bytes{Base: headerAddr, Data: header}, Rest: mem}, headerAddr), nil
}
