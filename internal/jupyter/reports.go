package jupyter

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/cli/headless"
	"github.com/dap-numba/dap-numba/internal/jupyter/wire"
	"github.com/dap-numba/dap-numba/internal/panics"
)

// A notebook may raise and catch exceptions by the thousand, and each stop costs milliseconds.
// So after a burst of them in one period, none is looked at for a rest.
const (
	burst        = 50
	period, rest = time.Second, 2 * time.Second
)

// reporter puts into a cell's output what only the debugger can see. So the filter "uncaught" is on even with debugging off.
type reporter struct {
	adapter    *client.Client
	channels   *channels
	folder     folder
	interrupts *interrupter

	mu      sync.Mutex
	journal journal
	// filters are the front end's.
	filters     []string
	periodStart time.Time
	count       int
	isResting   bool
	// shown are the places of the current cell's exceptions that no Python will hear of.
	shown        map[headless.Frame]bool
	shownRequest string
}

func newReporter(adapter *client.Client, channels *channels, shared folder, interrupts *interrupter) *reporter {
	return &reporter{
		adapter: adapter, channels: channels, folder: shared, interrupts: interrupts,
		journal: journal{path: shared.file("journal"), numbers: map[string]int{}},
	}
}

// setFilters gives the adapter the front end's exception filters, with our own.
func (r *reporter) setFilters(filters []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.filters = filters
	r.sendFilters()
}

func (r *reporter) sendFilters() {
	filters := append([]string{}, r.filters...)
	if !r.isResting {
		filters = append(filters, "uncaught")
	}
	_, _ = r.adapter.Send("setExceptionBreakpoints", dap.SetExceptionBreakpointsArguments{Filters: filters}) // the adapter may have gone
}

// wantsExceptions tells whether the front end has asked to stop for one that leaves compiled code.
func (r *reporter) wantsExceptions() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Contains(r.filters, "uncaught") || slices.Contains(r.filters, "raised")
}

// say adds to the output of the latest cell.
func (r *reporter) say(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.journal.update()
	r.publish(text)
}

func (r *reporter) publish(text string) {
	r.channels.publish("stream", r.journal.request, map[string]string{"name": "stderr", "text": text})
}

// report reads a stop for an exception or a crash. It waits for the adapter.
func (r *reporter) report(stop dap.StoppedEventBody) headless.Account {
	r.mu.Lock()
	r.journal.update()
	cells := headless.Cells{Numbers: maps.Clone(r.journal.numbers)}
	r.mu.Unlock()
	account, err := headless.AccountOf(r.adapter, stop, cells, r.interrupts.isUnderWay())
	r.mu.Lock()
	defer r.mu.Unlock()
	r.discard()
	switch {
	case err != nil:
		logError(err)
	case account.IsCrash():
		r.publish(account.Text)
	case account.Caller.Line == 0:
		r.showLost(account)
	case !r.isResting:
		logError(r.keep(account))
	}
	r.pace()
	return account
}

// showLost shows one from each line, as every worker may raise the same.
func (r *reporter) showLost(account headless.Account) {
	if request := string(r.journal.request); r.shown == nil || request != r.shownRequest {
		r.shown, r.shownRequest = map[headless.Frame]bool{}, request
	}
	if account.IsInterrupt { // one worker's line is enough
		account.Place = headless.Frame{}
	}
	if !r.shown[account.Place] {
		r.shown[account.Place] = true
		r.publish(account.Text)
	}
}

// keep leaves an account for the agent's tracebacks.py, which shows it unless the exception is caught.
func (r *reporter) keep(account headless.Account) error {
	report := map[string]any{"class": account.Class, "file": filepath.Base(account.Caller.File), "line": account.Caller.Line, "text": account.Text}
	return os.WriteFile(r.folder.file("report"), wire.Marshal(report), 0o600)
}

// discard keeps an old account from being taken for a later exception's.
func (r *reporter) discard() {
	if err := os.Remove(r.folder.file("report")); !errors.Is(err, fs.ErrNotExist) {
		logError(err)
	}
}

func (r *reporter) pace() {
	if time.Since(r.periodStart) > period {
		r.periodStart, r.count = time.Now(), 0
	}
	if r.count++; r.count < burst || r.isResting {
		return
	}
	r.isResting = true
	r.discard()
	r.sendFilters()
	time.AfterFunc(rest, func() {
		defer panics.Log()
		r.mu.Lock()
		defer r.mu.Unlock()
		r.isResting = false
		r.sendFilters()
	})
}
