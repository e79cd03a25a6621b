package native

import (
	"strings"

	"github.com/dap-numba/dap-numba/internal/source"
)

// InStringLiteral guesses whether a line of C, C++ or Python lies within a string of several lines.
func InStringLiteral(text string, number int) bool {
	line, _ := source.LineOf(text, number)
	lines := strings.SplitAfterN(text, "\n", max(number, 1))
	above := strings.Join(lines[:len(lines)-1], "")
	return strings.HasPrefix(strings.TrimSpace(line), `"`) || strings.HasSuffix(above, "\\n\\\n") ||
		strings.Count(above, `"""`)%2 == 1 || strings.Count(above, "'''")%2 == 1 ||
		strings.LastIndex(above, `R"`) > max(strings.LastIndex(above, `";`), strings.LastIndex(above, `")`))
}
