package headless

import (
	"slices"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/dapio"
)

// FindingsStatus is the exit status if a check has found anything. ThreadSanitizer has the same.
const FindingsStatus = 66

// Finding is a faulty line, as it was at its first fault.
type Finding struct {
	dapio.Finding
	// Count is how often it was at fault, in all processes. It is known only in a Summary.
	Count uint64 `json:"count"`
	Stop
}

// Summary ends a run with checks.
type Summary struct {
	Origin
	Checks   []string  `json:"checks"`
	Findings []Finding `json:"-"`
	// Unchecked has a sentence for each thing that a check could not see.
	Unchecked []string `json:"unchecked"`
	// Functions and Kernels count those that were built with checks.
	Functions int `json:"functions"`
	Kernels   int `json:"kernels"`
}

// faultyLine is what is reported once.
type faultyLine struct {
	check, file string
	line        int
}

func (f Finding) line() faultyLine { return faultyLine{f.Check, f.top().File, f.top().Line} }

// findingAt gives nil unless the program has stopped for a finding, and those are to be told from exceptions.
func (s *session) findingAt(reason string) *dapio.Finding {
	var found dapio.Finding
	if s.Launch.CheckSet() == 0 || reason != "exception" || s.client.Call(dapio.FindingRequest, nil, &found) != nil {
		return nil
	}
	return &found
}

// reportFinding passes over a line that another process has reported.
func (s *session) reportFinding(stop Stop) error {
	s.keep(stop)
	f := s.family
	f.mu.Lock()
	defer f.mu.Unlock()
	stop.Origin = s.from()
	finding := Finding{Finding: *stop.finding, Stop: stop}
	if slices.ContainsFunc(f.findings, func(earlier Finding) bool { return earlier.line() == finding.line() }) {
		return nil
	}
	f.findings = append(f.findings, finding)
	return f.printer.Finding(finding)
}

func (f *family) noteChecked(summary check.Summary) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.checked.Add(summary)
	return nil
}

// summarise comes when every session is over.
func (f *family) summarise(root *session) error {
	checks := root.Launch.CheckSet()
	if checks == 0 || root.Launch.NoDebug || root.origin.Process == 0 {
		return nil
	}
	counts := map[faultyLine]uint64{}
	for _, count := range f.checked.Counts {
		counts[faultyLine{count.Check, count.File, count.Line}] += count.Times
	}
	for i, finding := range f.findings {
		f.findings[i].Count = max(counts[finding.line()], 1) // a process that outlives the program gives none
	}
	if len(f.findings) > 0 {
		root.status = FindingsStatus
	}
	unchecked := append([]string{}, f.checked.Unchecked...)
	slices.Sort(unchecked)
	return f.printer.Summary(Summary{
		Origin: root.origin, Checks: checks.Names(), Findings: f.findings,
		Unchecked: slices.Compact(unchecked), Functions: f.checked.Functions, Kernels: f.checked.Kernels,
	})
}
