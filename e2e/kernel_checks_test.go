package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dap-numba/dap-numba/internal/testenv"
)

// oclgrind has the checks that are ours by default.
var oclgrind = []string{"oclgrind", "--data-races", "--uninitialized"}

func TestKernelChecks(t *testing.T) {
	eachSelectedStack(t, func(t *testing.T, stack testenv.Stack) {
		stack.RequirePoCL(t)
		testKernelChecks(t, stack)
	})
}

func testKernelChecks(t *testing.T, stack testenv.Stack) {
	t.Run("faulty", func(t *testing.T) {
		file := filepath.Join(checksDir, "faulty.cl")
		findsWhatCommentsSay(t, checksProgram(t, stack, "kernels.py", file), file)
	})
	t.Run("correct", func(t *testing.T) {
		result := findsNothing(t, checksProgram(t, stack, "kernels.py", filepath.Join(checksDir, "correct.cl")), "all")
		if len(result.unchecked) > 0 {
			t.Errorf("not checked: %q", result.unchecked)
		}
	})
	t.Run("planted", func(t *testing.T) { compareWithOclgrind(t, stack) })
}

// compareWithOclgrind wants the same first fault in each kernel. Oclgrind goes on to report what follows from it.
func compareWithOclgrind(t *testing.T, stack testenv.Stack) {
	testenv.RequireProgram(t, "oclgrind")
	file := filepath.Join(t.TempDir(), "generated.cl")
	text, err := exec.Command(stack.Python, filepath.Join(checksDir, "planted_kernels.py"), fmt.Sprint(*firstSeed), fmt.Sprint(*planted)).Output()
	check(t, err)
	check(t, os.WriteFile(file, text, 0o600))
	oracle, err := checksProgram(t, testenv.Old, "kernels.py", file).
		run(slices.Concat(oclgrind, []string{"--num-threads", "1", "--max-errors", "1000000", "--build-options", "-cl-opt-disable", testenv.Old.Python})...)
	check(t, err)
	faults := firstFaults(oracle.stderr)
	if len(faults) < *planted/2 {
		t.Fatalf("Oclgrind finds only %v\n%s", faults, oracle.stderr)
	}
	var found, wanted []string
	for kernel, fault := range faults {
		wanted = append(wanted, kernel+" "+fault.check)
	}
	for _, finding := range checksProgram(t, stack, "kernels.py", file).check(t, "default").findings {
		kernel := finding.Stack[slices.IndexFunc(finding.Stack, func(call findingCall) bool { return strings.HasPrefix(call.Name, "seed_") })].Name
		found = append(found, kernel+" "+finding.Check)
		if line := finding.Stack[0].Line; !slices.Contains(faults[kernel].lines, line) {
			t.Errorf("%s: line %d is not among Oclgrind's %v", finding.Message, line, faults[kernel].lines)
		}
	}
	compareFindings(t, found, wanted)
	t.Logf("%d faults in %d kernels", len(wanted), *planted)
}

// oclgrindFault is a kernel's first kind of fault, with the lines of all its reports.
type oclgrindFault struct {
	check string
	lines []int
}

var (
	oclgrindReport = regexp.MustCompile(`(?m)^(\S.*)\n\tKernel: +(\w+)\n((?:\t.*\n)*)`)
	oclgrindLine   = regexp.MustCompile(`At line (\d+)`)
	oclgrindChecks = map[string]*regexp.Regexp{
		"race":          regexp.MustCompile(`data race`),
		"bounds":        regexp.MustCompile(`^Invalid (read|write)|exceeds static array size`),
		"uninitialized": regexp.MustCompile(`(?i)uninitialized`),
		"barrier":       regexp.MustCompile(`divergence`),
	}
)

func firstFaults(log string) map[string]oclgrindFault {
	faults := map[string]oclgrindFault{}
	for _, report := range oclgrindReport.FindAllStringSubmatch(log, -1) {
		title, kernel, details := report[1], report[2], report[3]
		fault := faults[kernel]
		for name, pattern := range oclgrindChecks {
			if !pattern.MatchString(title) || fault.check != "" && fault.check != name {
				continue
			}
			fault.check = name
			for _, at := range oclgrindLine.FindAllStringSubmatch(details, -1) {
				line, _ := strconv.Atoi(at[1])
				fault.lines = append(fault.lines, line)
			}
		}
		faults[kernel] = fault
	}
	return faults
}
