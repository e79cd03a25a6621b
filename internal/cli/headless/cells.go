package headless

import (
	"fmt"
	"slices"
)

// Cells are the files that hold a notebook's cells.
type Cells struct {
	// Notebook is "" in a kernel, which does not know it.
	Notebook string
	// Numbers are by path.
	Numbers map[string]int
}

// rename turns a cell's file into the notebook's, and gives the cell's number. For any other file that is 0.
func (c Cells) rename(file *string) int {
	number := c.Numbers[*file]
	if number != 0 {
		*file = c.Notebook
	}
	return number
}

// stop also leaves out the calls that ran the outermost cell.
func (c Cells) stop(stop Stop) Stop {
	stop.Stack = slices.Clone(stop.Stack)
	length := len(stop.Stack)
	for i := range stop.Stack {
		frame := &stop.Stack[i]
		if frame.Cell = c.rename(&frame.File); frame.Cell != 0 {
			length = i + 1
		}
	}
	stop.Stack = stop.Stack[:length]
	return stop
}

func (c Cells) finding(finding Finding) Finding {
	finding.Stop, finding.Related = c.stop(finding.Stop), slices.Clone(finding.Related)
	for i := range finding.Related {
		place := &finding.Related[i]
		place.Cell = c.rename(&place.File)
	}
	return finding
}

// placeOf writes a line's place, in a cell as IPython does.
func placeOf(file string, cell, line int) string {
	switch {
	case cell == 0:
		return fmt.Sprintf("%s:%d", relative(file), line)
	case file == "":
		return fmt.Sprintf("Cell In[%d], line %d", cell, line)
	}
	return fmt.Sprintf("%s, cell %d, line %d", relative(file), cell, line)
}

func (f Frame) place() string { return placeOf(f.File, f.Cell, f.Line) }

// cellPrinter names places by cell.
type cellPrinter struct {
	Printer
	cells Cells
}

func (p cellPrinter) Stop(stop Stop) error { return p.Printer.Stop(p.cells.stop(stop)) }

func (p cellPrinter) Finding(finding Finding) error {
	return p.Printer.Finding(p.cells.finding(finding))
}

func (p cellPrinter) Summary(summary Summary) error {
	summary.Findings = slices.Clone(summary.Findings)
	for i, finding := range summary.Findings {
		summary.Findings[i] = p.cells.finding(finding)
	}
	return p.Printer.Summary(summary)
}

// fileOf gives the file of a cell, for a breakpoint that is written NOTEBOOK:CELL:LINE.
func (c Cells) fileOf(number int) (string, error) {
	for path, its := range c.Numbers {
		if its == number {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s has no cell %d: it has %s with code", relative(c.Notebook), number, counted(len(c.Numbers), "cell"))
}
