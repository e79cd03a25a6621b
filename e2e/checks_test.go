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

	"github.com/dap-numba/dap-numba/internal/cli/headless"
	"github.com/dap-numba/dap-numba/internal/testenv"
)

var planted = flag.Int("planted", 12, "how many functions and kernels to generate, each with a planted fault or none")

var checksDir = filepath.Join(testenv.Root(), "e2e", "testdata", "checks")

// finding is a line of `check --json`.
type finding struct {
	Check, Message string
	Stack          []findingCall
}

type findingCall struct {
	Name string
	Line int
}

// checked is what `check` reports, and what the program has printed.
type checked struct {
	findings  []finding
	unchecked []string
	stdout    string
}

func checksProgram(t testing.TB, stack testenv.Stack, script string, arguments ...string) hostProgram {
	return hostProgram{stack.Python, append([]string{filepath.Join(checksDir, script)}, arguments...), t.TempDir(), *patience}
}

// check fails unless the status agrees with the findings.
func (p hostProgram) check(t testing.TB, checks string) (result checked) {
	raw, err := p.run(binary, "check", "--json", "--depth=0", "--checks", checks, "--python", p.python)
	for decoder := json.NewDecoder(strings.NewReader(raw.stdout)); decoder.More(); {
		var line struct {
			Event, Category, Text string
			Unchecked             []string
			finding
		}
		check(t, decoder.Decode(&line))
		switch {
		case line.Event == "finding":
			result.findings = append(result.findings, line.finding)
		case line.Event == "summary":
			result.unchecked = line.Unchecked
		case line.Category == "stdout":
			result.stdout += line.Text
		case line.Category == "console" && !strings.HasPrefix(line.Text, "prange runs on one thread"):
			t.Errorf("the console says: %s", line.Text)
		}
	}
	failure, _ := errors.AsType[*exec.ExitError](err)
	if count := len(result.findings); count == 0 && err != nil || count > 0 && (failure == nil || failure.ExitCode() != headless.FindingsStatus) {
		t.Fatalf("%v, after %d findings\n%s%s", err, count, raw.stdout, raw.stderr)
	}
	return result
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

// findsWhatCommentsSay holds a program's findings to the comments in a file. After ~ comes the end of a message.
func findsWhatCommentsSay(t *testing.T, program hostProgram, commented string) {
	text, err := os.ReadFile(commented)
	check(t, err)
	var found, wanted []string
	endings := map[int]*regexp.Regexp{}
	comment := regexp.MustCompile(`(?:  #|[;)] //) ([a-z-]+): (.*)`)
	for i, line := range strings.Split(string(text), "\n") {
		parts := comment.FindStringSubmatch(line)
		if parts == nil {
			continue
		}
		if ending, isPattern := strings.CutPrefix(parts[2], "~"); isPattern {
			endings[i+1], parts[2] = regexp.MustCompile(".*"+ending), ""
		}
		wanted = append(wanted, fmt.Sprint(i+1, " ", parts[1], ": ", parts[2]))
	}
	for _, finding := range program.check(t, "all").findings {
		line := finding.Stack[0].Line
		if ending := endings[line]; ending != nil {
			finding.Message = ending.ReplaceAllString(finding.Message, "")
		}
		found = append(found, fmt.Sprint(line, " ", finding.Check, ": ", finding.Message))
	}
	compareFindings(t, found, wanted)
}

// findsNothing also compares the output with a plain run's.
func findsNothing(t *testing.T, program hostProgram, checks string) checked {
	plain, err := program.plain()
	if err != nil {
		t.Fatalf("%v\n%s", err, plain.stderr)
	}
	result := program.check(t, checks)
	if len(result.findings) > 0 {
		t.Errorf("found %+v", result.findings)
	}
	check(t, same(result.stdout, plain.stdout))
	return result
}

func TestFaultyLinesAreFound(t *testing.T) {
	eachStack(t, func(t *testing.T, stack testenv.Stack) {
		findsWhatCommentsSay(t, checksProgram(t, stack, "faulty.py"), filepath.Join(checksDir, "faulty.py"))
	})
}

func TestACorrectProgramHasNoFinding(t *testing.T) {
	eachSelectedStack(t, func(t *testing.T, stack testenv.Stack) {
		findsNothing(t, checksProgram(t, stack, "correct.py"), "default,overflow,nan,inf")
	})
}

// TestPlantedFaults holds the checks to a model in plain Python.
func TestPlantedFaults(t *testing.T) {
	eachSelectedStack(t, func(t *testing.T, stack testenv.Stack) {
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
		for _, finding := range (hostProgram{stack.Python, []string{program}, t.TempDir(), *patience}).check(t, "default").findings {
			found = append(found, fmt.Sprint(finding.Stack[0].Line, " ", finding.Check))
		}
		compareFindings(t, found, wanted)
		t.Logf("%d faulty lines in %d functions", len(wanted), *planted)
	})
}
