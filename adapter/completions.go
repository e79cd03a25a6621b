package adapter

import (
	"strings"
	"unicode/utf16"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/expr"
)

// completions gives no start: each client then replaces the length of text before the cursor.
// The protocol counts in UTF-16 units.
func (s *session) completions(arguments dap.CompletionsArguments) (any, error) {
	body := dap.CompletionsResponseBody{Targets: []dap.CompletionItem{}}
	frame, err := s.frameOrInnermost(arguments.FrameId)
	if err != nil || frame.Scopes == nil {
		return body, err
	}
	lines := strings.Split(arguments.Text, "\n")
	line := min(max(arguments.Line-s.client.firstLine, 0), len(lines)-1)
	units := utf16.Encode([]rune(lines[line]))
	lines[line] = string(utf16.Decode(units[:min(max(arguments.Column-s.client.firstColumn, 0), len(units))]))
	words, typed := expr.Complete(frame.Language, strings.Join(lines[:line+1], "\n"), frame.Variables())
	for _, word := range words {
		body.Targets = append(body.Targets, dap.CompletionItem{
			Label: word.Text, Type: dap.CompletionItemType(word.Kind), Length: len(utf16.Encode([]rune(typed))),
		})
	}
	return body, nil
}
