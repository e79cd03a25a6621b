package headless

import (
	"fmt"
	"strings"
)

func (p textPrinter) Finding(finding Finding) error {
	var text page
	text.linef("")
	text.paragraph(finding.Check + ": " + finding.Message)
	text.calls("Found", finding.Stop)
	for _, place := range finding.Related {
		text.linef("%s in %s at %s", place.What, place.Function, placeOf(place.File, place.Cell, place.Line))
		text.statement(place.Source)
	}
	text.variables(finding.Stop)
	text.paragraph(finding.Advice)
	return writeLines(p.out, finding.label(), text.String())
}

func (p textPrinter) Summary(summary Summary) error {
	var text page
	text.linef("")
	text.linef("Checked %s for %s: %s.", summary.subjects(), strings.Join(summary.Checks, ", "), counted(len(summary.Findings), "faulty line"))
	for _, finding := range summary.Findings {
		text.linef("  %s: %s, %s", finding.top().place(), finding.Check, counted(finding.Count, "time"))
	}
	if len(summary.Unchecked) > 0 {
		text.linef("Not checked:")
	}
	for _, what := range summary.Unchecked {
		text.linef("  %s", what)
	}
	return writeLines(p.out, summary.label(), text.String())
}

func (s Summary) subjects() string {
	functions, kernels := counted(s.Functions, "Numba function"), counted(s.Kernels, "kernel")
	switch {
	case s.Functions > 0 && s.Kernels == 0:
		return functions
	case s.Kernels > 0 && s.Functions == 0:
		return kernels
	}
	return functions + " and " + kernels
}

func counted[Number int | uint64](n Number, noun string) string {
	switch n {
	case 0:
		return "no " + noun + "s"
	case 1:
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
