package python

import (
	"bytes"
	"encoding/json"
	"math"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/dap-numba/dap-numba/internal/testenv"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/numba"
)

func TestAWatchNeverContradictsNumbaInSilence(t *testing.T) {
	testenv.New.Require(t)
	output, err := exec.Command(testenv.New.Python, "-B", "testdata/compiled.py").Output()
	if err != nil || len(output) == 0 {
		t.Fatal("the oracle gave nothing:", err)
	}
	for line := range bytes.Lines(output) {
		var c struct {
			Operator, Result string
			Operands         [2]struct {
				types.DType
				Bytes []byte
			}
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		var variables []types.Field
		described := c.Operator
		for i, operand := range c.Operands {
			value := numba.NumberType(operand.DType).At(types.Bytes{Data: operand.Bytes}, 0)
			variables = append(variables, types.Field{Name: "ab"[i : i+1], Value: value})
			described += " " + value.TypeName() + "(" + types.Summary(value, types.Style{}) + ")"
		}
		result, err := Evaluate(types.Inline{}, "a "+c.Operator+" b", variables)
		if err != nil || result.Caveat == "compiled code may give another value" { // neither is a contradiction
			continue
		}
		claimed, hasCaveat := strings.CutPrefix(result.Caveat, "compiled code gives ")
		if !hasCaveat {
			claimed = types.Summary(result.Value, types.Style{})
		}
		if !isSameNumber(claimed, c.Result) {
			t.Errorf("%s: the watch says %s, and Numba gives %s", described, claimed, c.Result)
		}
	}
}

// isSameNumber lets floats differ as a float32's rounding does.
func isSameNumber(ours, theirs string) bool {
	asInteger := strings.NewReplacer("True", "1", "False", "0")
	ours, theirs = asInteger.Replace(ours), asInteger.Replace(theirs)
	x, _ := strconv.ParseFloat(ours, 64)
	y, _ := strconv.ParseFloat(theirs, 64)
	return ours == theirs || strings.ContainsAny(ours+theirs, ".e") && math.Abs(x-y) <= 1e-5*math.Abs(y)
}

func TestFloatReadsAStringAsPythonDoes(t *testing.T) {
	testenv.New.Require(t)
	const oracle = "import sys\ntry: print(float(sys.argv[1]), end='')\nexcept ValueError as e: print('ValueError:', e, end='')"
	for _, text := range []string{"inf", " -Infinity ", "+nan", "1_0.5e-1", ".5", "5.", "1e999", "0x10", "1__0", "infinite", ""} {
		want, err := exec.Command(testenv.New.Python, "-S", "-c", oracle, text).Output()
		if err != nil {
			t.Fatal(err)
		}
		result, err := Evaluate(types.Inline{}, "float('"+text+"')", nil)
		got := ""
		if err != nil {
			got = err.Error()
		} else {
			got = types.Summary(result.Value, types.Style{})
		}
		if got != string(want) {
			t.Errorf("float(%q) gives %s, and in Python %s", text, got, want)
		}
	}
}
