package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/dap-numba/dap-numba/internal/cli/headless"
)

// Each trial program has this comment, on a line where it is true.
const (
	marker = "the answer is 42 here"
	answer = "42"
)

// try debugs one of the programs, which is a surer test than any version number.
func (e *examination) try(ctx context.Context, program, version, place, advice string) finding {
	if !e.canStop {
		return finding{good, version + " is installed. Trying it needs ptrace.", ""}
	}
	if err := e.readAnswer(ctx, e.program(program)); err != nil {
		return finding{broken, fmt.Sprintf("%s: could not read a variable in %s.\n%v", version, place, err), advice}
	}
	return finding{good, fmt.Sprintf("%s: stopped in %s, and read a variable.", version, place), ""}
}

func (e *examination) readAnswer(ctx context.Context, path string) error {
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	before, _, _ := strings.Cut(string(source), marker)
	breakpoint := fmt.Sprintf("%s:%d", path, strings.Count(before, "\n")+1)
	output, err := outputOf(ctx, e.self, "run", "--json", "--python", e.python(), "--break", breakpoint, "--print", "answer", path)
	said := map[string]string{}
	var outcome string
	for line := range strings.Lines(output) {
		var event struct {
			headless.Stop
			Category, Text string
		}
		if json.Unmarshal([]byte(line), &event) != nil {
			continue
		}
		said[event.Category] += event.Text
		for _, shown := range event.Expressions {
			if shown.Value == answer {
				return nil
			}
			outcome = fmt.Sprintf("In place of %s came: %s\n", answer, cmp.Or(shown.Error, shown.Value))
		}
	}
	if err != nil {
		outcome += cmp.Or(lastLine(said["stderr"]), err.Error()) + "\n"
	}
	return errors.New(cmp.Or(strings.TrimSpace(outcome+said["console"]), "It never stopped."))
}
