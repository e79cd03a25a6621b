// Package layer reads the records that our OpenCL layer keeps in the program, and answers its questions.
//
// The structures are those of helpers/source/layer.h. The program may have overwritten them, so every list is bounded.
package layer

import (
	"bytes"
	"encoding/binary"
	"errors"
	"iter"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/types"
)

// The names that the layer exports.
const (
	StateSymbol = "dap_numba_state"
	AskSymbol   = "dap_numba_ask"
	FoundSymbol = "dap_numba_found"
)

const version = 2

// The words of the state.
const (
	generationWord = 1 + iota
	checksWord
	environmentWord
	programsWord
	launchesWord
	workersWord
	answerWord
)

const longestList = 1 << 16

// Layer is the layer in one process.
type Layer struct {
	mem      types.Memory
	state    uint64
	programs map[uint64]*Program // they never change
}

// Open checks that a layer is of our version.
func Open(mem types.Memory, state uint64) (*Layer, error) {
	l := &Layer{mem: mem, state: state, programs: map[uint64]*Program{}}
	if l.word(state, 0) != version {
		return nil, errors.New("the program was started by another version of dap-numba")
	}
	return l, nil
}

// words gives zeros for what cannot be read.
func (l *Layer) words(addr uint64, count int) []uint64 {
	words := make([]uint64, count)
	read, _ := types.ReadWords(l.mem, addr, count)
	for i, word := range read {
		words[i] = uint64(word)
	}
	return words
}

func (l *Layer) word(addr uint64, index int) uint64 { return l.words(addr+8*uint64(index), 1)[0] }

// list follows one of the state's lists, whose links are each element's first word.
func (l *Layer) list(head int) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		addr := l.word(l.state, head)
		for count := 0; addr != 0 && count < longestList && yield(addr); count++ {
			addr = l.word(addr, 0)
		}
	}
}

// Text reads a C string, or gives "".
func (l *Layer) Text(addr uint64) string {
	const page, longest = 4096, 64 << 20
	var text []byte
	for len(text) < longest {
		next := addr + uint64(len(text))
		chunk := make([]byte, page-next%page)
		if l.mem.ReadMemory(chunk, next) != nil {
			break
		}
		chunk, _, ends := bytes.Cut(chunk, []byte{0})
		if text = append(text, chunk...); ends {
			return string(text)
		}
	}
	return ""
}

// Environment gives the program's, as it is now.
func (l *Layer) Environment() (variables []string) {
	list := l.word(l.word(l.state, environmentWord), 0)
	for i := 0; i < longestList && l.word(list, i) != 0; i++ {
		variables = append(variables, l.Text(l.word(list, i)))
	}
	return variables
}

// Generation gives what to write where, to be asked about each kernel again. It must differ from
// any written before, or be 0 to be asked nothing and have every kernel run plain.
func (l *Layer) Generation(generation uint64) (data []byte, addr uint64) {
	return binary.LittleEndian.AppendUint64(nil, generation), l.state + 8*generationWord
}

// Checks gives what to write where, for checked builds to report those faults and no others.
func (l *Layer) Checks(checks check.Set) (data []byte, addr uint64) {
	return binary.LittleEndian.AppendUint64(nil, uint64(checks)), l.state + 8*checksWord
}

// Question is why the layer has called the function named by AskSymbol. Its arguments are a kernel, this, and a text.
type Question uint32

// The questions. Only IsAboutToRun takes an Answer.
const (
	WasEnqueuedOnCPU Question = iota
	WasEnqueuedElsewhere
	IsAboutToRun
	FailedToLoad
)

// Mode is how a kernel runs.
type Mode uint64

// The modes.
const (
	Plain Mode = iota
	Debug
	DebugInOrder
)

// Answer names a debug build.
type Answer struct {
	Mode                Mode
	BuildID             uint64
	FixedSize, ItemSize uint64
	HasChecks           bool
	IsPointer           []bool // for each parameter
	Library, Symbol     string
}

// Answer gives what to write where.
func (l *Layer) Answer(answer Answer) (data []byte, addr uint64, err error) {
	const mostParameters, longestPath = 1024, 4096
	encoded := struct {
		Mode                         Mode
		BuildID, FixedSize, ItemSize uint64
		HasChecks                    bool
		_                            [7]byte
		IsPointer                    [mostParameters]bool
		Library, Symbol              [longestPath]byte
	}{Mode: answer.Mode, BuildID: answer.BuildID, FixedSize: answer.FixedSize, ItemSize: answer.ItemSize, HasChecks: answer.HasChecks}
	copy(encoded.IsPointer[:], answer.IsPointer)
	copy(encoded.Library[:longestPath-1], answer.Library)
	copy(encoded.Symbol[:longestPath-1], answer.Symbol)
	data, err = binary.Append(nil, binary.LittleEndian, &encoded)
	return data, l.state + 8*answerWord, err
}
