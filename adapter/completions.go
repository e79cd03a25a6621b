package adapter

import (
	"errors"
	"strings"
	"unicode/utf16"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/debugger"
)

// completion keeps a start of 0, which go-dap would leave out.
type completion struct {
	dap.CompletionItem
	Start int `json:"start"`
}

type completionsBody struct {
	Targets []completion `json:"targets"`
}

func completions(r *request, arguments dap.CompletionsArguments) (any, error) {
	body := completionsBody{Targets: []completion{}}
	environment, err := r.stop.Environment(r.query, arguments.FrameId)
	if errors.Is(err, debugger.ErrNoVariables) {
		return body, nil
	}
	if err != nil {
		return nil, err
	}
	text := beforeCursor(arguments.Text, arguments.Line-r.client.firstLine(), arguments.Column-r.client.firstColumn())
	words, err := environment.Complete(r.query, text)
	for _, word := range words {
		item := dap.CompletionItem{Label: word.Label, Type: dap.CompletionItemType(word.Kind), Length: word.Length}
		body.Targets = append(body.Targets, completion{item, r.client.startOfLast(text, word.Length)})
	}
	return body, err
}

// beforeCursor counts from 0, and a column in UTF-16 units.
func beforeCursor(text string, line, column int) string {
	lines := strings.Split(text, "\n")
	line = min(max(line, 0), len(lines)-1)
	units := utf16.Encode([]rune(lines[line]))
	column = min(max(column, 0), len(units))
	lines[line] = string(utf16.Decode(units[:column]))
	return strings.Join(lines[:line+1], "\n")
}
