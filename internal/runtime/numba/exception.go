package numba

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
	"github.com/dap-numba/dap-numba/types/stats"
)

// note is what the agent appends to a pickled exception, after noteMark.
type note struct {
	Class string `json:"class"`
	// QuotesKey means that the message is the repr of a lone argument, as for KeyError.
	QuotesKey bool `json:"quotesKey"`
	Arguments []struct {
		Str  string `json:"str"`
		Repr string `json:"repr"`
		// An argument that is computed at run time has a place instead, in a block of its own.
		place
	} `json:"arguments"`
	Types *numba.Catalogue `json:"types"`
}

var noteMark = []byte("\x00dap-numba:")

func (a *activation) exception(kind siteKind) engine.Exception {
	info := uint64(a.header[exceptionWord])
	exception := engine.Exception{ID: info, Uncaught: kind == uncaught, Leaving: kind != caught, Class: "Exception"}
	found, computed := readNote(a.mem, info)
	switch {
	case info == 0:
		exception.Message = "<unavailable: the interpreter raised it, in an objmode block or a conversion>"
	case found == nil:
		exception.Message = "<unavailable: it comes from a library's cached code>"
	case found.Class == "IndexError" && a.header[badAxisWord] != 0:
		exception.Class, exception.Message = found.Class, a.boundsMessage()
	default:
		exception.Class, exception.Message = found.Class, found.message(a.mem, computed)
	}
	return exception
}

func (a *activation) nan(at *site) engine.Exception {
	target := at.Target
	if indexes, err := types.ReadWords(a.mem, a.addr+a.Scratch, min(max(at.Indexes, 0), scratchWords)); err == nil && len(indexes) > 0 {
		target += stats.Commas(indexes)
	}
	return engine.Exception{Class: "NaN", Message: "this line has stored a NaN in " + target}
}

// boundsMessage is NumPy's.
func (a *activation) boundsMessage() string {
	var index any = a.header[badIndexWord]
	axis := a.header[badAxisWord]
	if axis < 0 {
		index, axis = uint64(a.header[badIndexWord]), -axis
	}
	return fmt.Sprintf("index %d is out of bounds for axis %d with size %d", index, axis-1, a.header[badLengthWord])
}

// readNote reads Numba's excinfo: the pickle's address and length, then any computed arguments.
func readNote(mem types.Memory, info uint64) (found *note, computed uint64) {
	const longest = 16 << 20
	words, err := types.ReadWords(mem, info, 3)
	if err != nil || uint32(words[1]) > longest {
		return nil, 0
	}
	pickle := make([]byte, uint32(words[1]))
	if mem.ReadMemory(pickle, uint64(words[0])) != nil {
		return nil, 0
	}
	at := bytes.LastIndex(pickle, noteMark)
	if at < 0 || json.Unmarshal(pickle[at+len(noteMark):], &found) != nil {
		return nil, 0
	}
	return found, uint64(words[2])
}

// message is what BaseException's __str__ gives.
func (n *note) message(mem types.Memory, computed uint64) string {
	const width = 2000
	reprs := make([]string, len(n.Arguments))
	for i, argument := range n.Arguments {
		if argument.Type != 0 {
			value := n.Types.Type(argument.Type).At(mem, computed+argument.Offset)
			argument.Str, argument.Repr = numba.Str(value, width), types.Summary(value, types.Style{Width: width})
		}
		if reprs[i] = argument.Repr; len(reprs) == 1 && !n.QuotesKey {
			return argument.Str
		}
	}
	if len(reprs) <= 1 {
		return strings.Join(reprs, "")
	}
	return "(" + strings.Join(reprs, ", ") + ")"
}
