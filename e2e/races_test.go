package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/testenv"
)

var races = flag.Bool("races", false, "build the adapter with the race detector, and fail on any race")

// racyScenarios are those in which the most goroutines meet: scans, pauses, output, debugpy, children and attaching.
var racyScenarios = []string{
	"native/endings", "native/leaving", "native/lifecycle", "native/terminal",
	"numba/array_requests", "numba/data_breakpoints", "numba/huge", "numba/threads",
	"sessions/attach", "sessions/interpreted", "sessions/launchers", "sessions/workers",
}

func TestRaces(t *testing.T) {
	testenv.OnlyIn(t, "make test-races", *races)
	testenv.RequireProgram(t, "gcc")
	// With the detector, Delve takes most of a minute to attach to the new stack's Python, which has debug information.
	testenv.Old.Require(t)
	var files []string
	for _, name := range racyScenarios {
		files = append(files, scenarioFile(name))
	}
	runScenarioFiles(t, files, testenv.Old, client.VSCode)
}

// raceLog is where the detector writes, with the process id added. A scenario may ignore an adapter's
// exit status, or kill it, so only these files show every race.
func raceLog() string { return filepath.Join(filepath.Dir(binary), "race") }

// reportRaces prints what the detector has found, and reports whether there was anything.
func reportRaces() (found bool) {
	logs, _ := filepath.Glob(raceLog() + ".*") // the pattern is sound
	for _, log := range logs {
		report, err := os.ReadFile(log)
		if err != nil {
			report = []byte(err.Error())
		}
		fmt.Fprintf(os.Stderr, "FAIL: the adapter has a data race:\n%s\n", report)
	}
	return len(logs) > 0
}
