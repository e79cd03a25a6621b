package python

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/dap-numba/dap-numba/internal/testenv"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
)

var (
	seed   = flag.Int("seed", 1, "for the expressions that are compared with NumPy")
	rounds = flag.Int("rounds", 300, "each round is four expressions")
)

// oracle is what testdata/cases.py writes.
type oracle struct {
	Types     *numba.Catalogue
	Memory    []byte
	Variables []struct {
		Name string
		Type int
		Addr uint64
	}
	Cases []expectation
	// Statistics has the rows under the [stats] of some expressions.
	Statistics map[string]map[string]string
}

type expectation struct {
	Expression, Text, Type string
	Error, Message         string
	// Rounded allows for other last digits. Skip marks a result that is not compared.
	Rounded, Skip bool
}

func askNumPy(t *testing.T) (o oracle) {
	testenv.New.Require(t)
	command := exec.Command(testenv.New.Python, "-B", filepath.Join("testdata", "cases.py"), strconv.Itoa(*seed), strconv.Itoa(*rounds))
	command.Env = append(os.Environ(), "PYTHONPATH="+filepath.Join(testenv.Root(), "e2e", "testdata", "lib"))
	// With AVX-512, NumPy has less exact logarithms of its own: log10(float32(100)) is 2.0000002.
	command.Env = append(command.Env, "NPY_DISABLE_CPU_FEATURES=X86_V4 AVX512_ICL AVX512_SPR")
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err == nil {
		err = json.Unmarshal(output, &o)
	}
	if err != nil || len(o.Cases) == 0 {
		t.Fatal("no cases: ", err)
	}
	return o
}

func TestAgainstNumPy(t *testing.T) {
	o := askNumPy(t)
	var variables []types.Field
	for _, v := range o.Variables {
		variables = append(variables, types.Field{Name: v.Name, Value: o.Types.Type(v.Type).At(types.Bytes{Data: o.Memory}, v.Addr)})
	}
	t.Run("expressions", func(t *testing.T) { compareExpressions(t, o, variables) })
	t.Run("statistics", func(t *testing.T) { compareStatistics(t, o, variables) })
}

func compareStatistics(t *testing.T, o oracle, variables []types.Field) {
	for text, want := range o.Statistics {
		result, err := Evaluate(types.Inline{}, text, variables)
		if err != nil {
			t.Fatal(text, err)
		}
		heading, _ := types.Root(text, text, result.Value).Child(types.Client{}, "[stats]")
		rows, err := heading.Children(types.Client{}, types.Page{})
		if err != nil || len(rows) != len(want) {
			t.Errorf("%s: %d rows, want %v: %v", text, len(rows), want, err)
		}
		for _, row := range rows {
			if got := show(row.Value); !(expectation{Text: want[row.Name], Rounded: row.Name == "mean" || row.Name == "std"}).matches(got) {
				t.Errorf("%s: %s is %s, want %s", text, row.Name, got, want[row.Name])
			}
		}
	}
}

func compareExpressions(t *testing.T, o oracle, variables []types.Field) {
	wrong, values := 0, 0
	for _, want := range o.Cases {
		result, err := Evaluate(types.Inline{}, want.Expression, variables)
		got, agrees := "", false
		switch {
		case want.Skip:
			continue
		case err != nil:
			got, agrees = err.Error(), want.matchesError(err.Error())
		default:
			values++
			got = types.Summary(result.Value, types.Style{Width: 1 << 20})
			agrees = want.matches(got) && (want.Type == "" || want.Type == result.Value.TypeName())
			got = result.Value.TypeName() + " " + got
		}
		if !agrees {
			if wrong++; wrong <= 30 {
				t.Errorf("%s\n got %.400s\nwant %s%s %.400s%s", want.Expression, got, want.Type, want.Error, want.Text, want.Message)
			}
		}
	}
	t.Logf("%d expressions, of which %d have a value; %d differ", len(o.Cases), values, wrong)
	if values < len(o.Cases)/2 {
		t.Error("too many of the expressions are errors for the test to say much")
	}
}

// matchesError asks for NumPy's own words about indexes, axes and shapes. Otherwise the class must do.
func (want expectation) matchesError(got string) bool {
	class, message, _ := strings.Cut(got, ": ")
	if class == "IndexError" && strings.Contains(want.Message, "axis") || class == "AxisError" || strings.HasPrefix(want.Message, "operands could not") {
		return class == want.Error && message == want.Message
	}
	return class == want.Error
}
