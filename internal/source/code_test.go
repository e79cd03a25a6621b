package source

import (
	"slices"
	"strings"
	"testing"
)

func TestCalledNamesComeInTheOrderOfTheCalls(t *testing.T) {
	for line, want := range map[string]string{
		`y = f(g(x), (1 + h (x))) # k(x)`: "g h f",
		`p.move("f(x)") + größe(size(`:    "move size größe",
		`x)) + f(f(x))`:                   "f f",
	} {
		if got := strings.Join(CalledNames(line, "main.py"), " "); got != want {
			t.Errorf("%s gave %q", line, got)
		}
	}
}

func TestStatementLines(t *testing.T) {
	// The lines that run end with a space.
	python := "\"\"\"Text,\nx = 1\"\"\"\nif x: \n    y = '#' \n\n# z\nelse:\n    elsewhere() "
	c := "#define N \\\n  f({\nint g;\nint main()\n{\n    /* a;\n    b; */\n    if (g) { \n    } else {\n    return '}'; \n}}"
	for text, path := range map[string]string{python: "main.py", c: "main.c"} {
		var want []bool
		for line := range strings.SplitSeq(text, "\n") {
			want = append(want, strings.HasSuffix(line, " "))
		}
		if got := StatementLines(text, path); !slices.Equal(got, want) {
			t.Errorf("%q gave %v", text, got)
		}
	}
}
