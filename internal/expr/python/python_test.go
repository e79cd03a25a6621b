package python

import (
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dap-numba/dap-numba/internal/testenv"
	"github.com/dap-numba/dap-numba/types"
)

const oracle = `
import sys, warnings
warnings.simplefilter("ignore")
for line in sys.stdin:
    try:
        print(repr(eval(line)))
    except ZeroDivisionError:
        print("ZeroDivisionError")
`

func expression(t *rapid.T, depth int) string {
	if depth == 0 {
		return rapid.SampledFrom(strings.Fields("0 1 7 -3 0x10 2.5 -0.75 1e-3 .5 True False (4,5)[-1]")).Draw(t, "atom")
	}
	text := expression(t, depth-1)
	for range rapid.IntRange(1, 2).Draw(t, "operators") {
		text += " " + rapid.SampledFrom(strings.Fields("+ - * / // % < <= == != > and or")).Draw(t, "operator") + " " + expression(t, depth-1)
	}
	return rapid.SampledFrom([]string{"(", "-(", "(not "}).Draw(t, "prefix") + text + ")"
}

func TestOperatorsAgreeWithCPython(t *testing.T) {
	testenv.New.Require(t)
	expressions := []string{"1-2j", "-2j", "(1+2j)*(3-1j)", "None is None", "1 is not None", "'é' == 'é'", "(1, 'a') != (1, 'b')", "6 & -3"}
	for seed := range 1000 {
		expressions = append(expressions, rapid.Custom(func(t *rapid.T) string { return expression(t, 2) }).Example(seed))
	}
	command := exec.Command(testenv.New.Python, "-c", oracle)
	command.Stdin = strings.NewReader(strings.Join(expressions, "\n"))
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range strings.Split(strings.TrimSpace(string(output)), "\n") {
		result, err := Evaluate(types.Inline{}, expressions[i], nil)
		got := ""
		if err != nil {
			got, _, _ = strings.Cut(err.Error(), ":")
		} else {
			got = types.Summary(result.Value, types.Style{})
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", expressions[i], got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for text, cause := range map[string]string{strings.Repeat("(", 300): "200 levels", strings.Repeat("not ", 300): "200 levels", strings.Repeat(" ", 1<<17): "64 KiB"} {
		if _, err := Evaluate(types.Inline{}, text, nil); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.20s: got %v", text, err)
		}
	}
}
