package numba

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/expr/python"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// typingStop is the function that the agent calls when Numba cannot type one of the user's: see
// agent/_dap_numba/typing_errors.py. It stands for the calls that were being compiled.
type typingStop struct {
	engine.NoCode
	entry uint64
	// description is the address of that of a typingError, in JSON, and of its length.
	description uint64
}

var (
	_ engine.Code   = typingStop{}
	_ engine.Raiser = typingStop{}
)

type typingError struct {
	Message string `json:"message"`
	// Text is all that Numba says.
	Text  string `json:"text"`
	Calls []struct {
		Name   string          `json:"name"`
		File   string          `json:"file"`
		Line   int             `json:"line"`
		Locals []inferredLocal `json:"locals"`
	} `json:"calls"`
}

type inferredLocal struct {
	Name  string   `json:"name"`
	Types []string `json:"types"`
}

// typingStopIn gives nil for any module but the agent's library.
func typingStopIn(module *symbols.Module) engine.Code {
	if !strings.HasSuffix(module.Path, "/_dap_numba/checks/shadow.so") {
		return nil
	}
	at := module.Lookup("dap_numba_fail_typing", "dap_numba_typing_error")
	return typingStop{entry: at[0], description: at[1]}
}

func (s typingStop) Raises(filters engine.ExceptionFilters) []uint64 {
	if s.entry == 0 || !filters.Uncaught && !filters.Raised {
		return nil
	}
	return []uint64{s.entry}
}

func (s typingStop) Frames(machine *symbols.Frame, mem types.Memory) (frames []engine.Frame) {
	if machine.PC() != s.entry {
		return nil
	}
	failure, err := s.read(mem)
	if err != nil {
		return nil
	}
	for _, call := range failure.Calls {
		frames = append(frames, engine.Frame{
			Name: plainName(call.Name), File: call.File, Line: call.Line, Language: python.Evaluate,
			Scopes: func() []engine.Scope { return []engine.Scope{{Name: "Locals", Variables: inferred(call.Locals)}} },
			Exception: func() engine.Exception {
				return engine.Exception{Class: "TypingError", Message: failure.Message, Text: failure.Text, Uncaught: true}
			},
		})
	}
	return frames
}

func (s typingStop) read(mem types.Memory) (failure typingError, err error) {
	const longest = 16 << 20
	words, err := types.ReadWords(mem, s.description, 2)
	if err != nil || uint64(words[1]) > longest {
		return failure, errors.Join(err, errors.New("the description cannot be read"))
	}
	data := make([]byte, words[1])
	if err := mem.ReadMemory(data, uint64(words[0])); err != nil {
		return failure, err
	}
	err = json.Unmarshal(data, &failure)
	return failure, err
}

// inferred shows types where values would be, since nothing has run.
func inferred(locals []inferredLocal) (fields []types.Field) {
	for _, local := range locals {
		var value types.Value = types.Text{Type: "type", Text: strings.Join(local.Types, " or ")}
		if len(local.Types) == 0 {
			value = types.Unavailable{Type: "type", Reason: "Numba stopped before it had inferred one"}
		}
		fields = append(fields, types.Field{Name: local.Name, Value: value})
	}
	return fields
}
