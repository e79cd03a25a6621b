package e2e

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dap-numba/dap-numba/internal/cli/headless"
	"github.com/dap-numba/dap-numba/internal/testenv"
)

var planted = flag.Int("planted", 12, "how many functions with a planted fault, or none, TestPlantedFaults generates")

var checksDir = filepath.Join(testenv.Root(), "e2e", "testdata", "checks")

// numbaFinding is a `finding` line of `check --json`.
type numbaFinding struct {
	Check, Message string
	Stack          []struct{ Line int }
}

// checkNumba gives the findings and the program's output. The status must agree with the findings.
func checkNumba(t *testing.T, stack testenv.Stack, program, checks string) (findings []numbaFinding, stdout string) {
	raw, err := hostProgram{stack.Python, []string{program}, t.TempDir(), time.Hour}.
		run(binary, "check", "--json", "--depth=0", "--checks", checks, "--python", stack.Python)
	for decoder := json.NewDecoder(strings.NewReader(raw.stdout)); decoder.More(); {
		var line struct {
			Event, Category, Text string
			numbaFinding
		}
		check(t, decoder.Decode(&line))
		switch {
		case line.Event == "finding":
			findings = append(findings, line.numbaFinding)
		case line.Category == "stdout":
			stdout += line.Text
		case line.Category == "console" && !strings.HasPrefix(line.Text, "prange runs on one thread"):
			t.Errorf("the console says: %s", line.Text)
		}
	}
	failure, _ := errors.AsType[*exec.ExitError](err)
	if len(findings) == 0 && err != nil || len(findings) > 0 && (failure == nil || failure.ExitCode() != headless.FindingsStatus) {
		t.Fatalf("%v, after %d findings\n%s%s", err, len(findings), raw.stdout, raw.stderr)
	}
	return findings, stdout
}

func compareFindings(t *testing.T, found, wanted []string) {
	for _, one := range wanted {
		if !slices.Contains(found, one) {
			t.Errorf("missed %s", one)
		}
	}
	for _, one := range found {
		if !slices.Contains(wanted, one) {
			t.Errorf("found %s", one)
		}
	}
}

func TestFaultyLinesAreFound(t *testing.T) {
	eachStack(t, func(t *testing.T, stack testenv.Stack) {
		program := filepath.Join(checksDir, "faulty.py")
		text, err := os.ReadFile(program)
		check(t, err)
		var found, wanted []string
		comment := regexp.MustCompile(`  # ([a-z-]+: .*)`)
		for i, line := range strings.Split(string(text), "\n") {
			if parts := comment.FindStringSubmatch(line); parts != nil {
				wanted = append(wanted, fmt.Sprint(i+1, " ", parts[1]))
			}
		}
		findings, _ := checkNumba(t, stack, program, "all")
		for _, finding := range findings {
			found = append(found, fmt.Sprint(finding.Stack[0].Line, " ", finding.Check, ": ", finding.Message))
		}
		compareFindings(t, found, wanted)
	})
}

func TestACorrectProgramHasNoFinding(t *testing.T) {
	eachStack(t, func(t *testing.T, stack testenv.Stack) {
		program := filepath.Join(checksDir, "correct.py")
		plain, err := hostProgram{stack.Python, []string{program}, t.TempDir(), time.Hour}.plain()
		if err != nil {
			t.Fatalf("%v\n%s", err, plain.stderr)
		}
		findings, stdout := checkNumba(t, stack, program, "default,overflow,nan,inf")
		if len(findings) > 0 {
			t.Errorf("found %+v", findings)
		}
		check(t, same(stdout, plain.stdout))
	})
}

// TestPlantedFaults holds the checks to a model in plain Python.
func TestPlantedFaults(t *testing.T) {
	eachStack(t, func(t *testing.T, stack testenv.Stack) {
		program := filepath.Join(t.TempDir(), "generated.py")
		output, err := exec.Command(stack.Python, filepath.Join(checksDir, "planted.py"), fmt.Sprint(*firstSeed), fmt.Sprint(*planted), program).Output()
		var faults []struct {
			Line  int
			Check string
		}
		check(t, errors.Join(err, json.Unmarshal(output, &faults)))
		if len(faults) < *planted/2 {
			t.Fatalf("the model finds only %v", faults)
		}
		var found, wanted []string
		for _, fault := range faults {
			wanted = append(wanted, fmt.Sprint(fault.Line, " ", fault.Check))
		}
		findings, _ := checkNumba(t, stack, program, "default")
		for _, finding := range findings {
			found = append(found, fmt.Sprint(finding.Stack[0].Line, " ", finding.Check))
		}
		compareFindings(t, found, wanted)
		t.Logf("%d faulty lines in %d functions", len(wanted), *planted)
	})
}
