package headless

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/dap-numba/dap-numba/internal/source"
	"github.com/dap-numba/dap-numba/types"
)

type textPrinter struct{ out, messages io.Writer }

// NewTextPrinter draws variables as trees. Our own messages go to a second stream.
func NewTextPrinter(out, messages io.Writer) Printer { return textPrinter{out, messages} }

func (p textPrinter) Output(from Origin, category, text string) error {
	if category == "stdout" { // what an expression has printed, since the program has our own streams
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			lines[i] = types.Printable(strings.ReplaceAll(line, "\t", "    "))
		}
		return writeLines(p.out, from.label(), strings.Join(lines, "\n"))
	}
	var message page
	message.paragraph("dap-numba: " + strings.TrimSpace(text))
	return writeLines(p.messages, from.label(), message.String())
}

func (textPrinter) Exit(Origin, int) error { return nil }

// label begins each line, where several processes share the output.
func (o Origin) label() string {
	switch {
	case o.Rank != nil && o.hasRelatives:
		return fmt.Sprintf("[rank %d, process %d] ", *o.Rank, o.Process)
	case o.Rank != nil:
		return fmt.Sprintf("[rank %d] ", *o.Rank)
	case o.hasRelatives:
		return fmt.Sprintf("[process %d] ", o.Process)
	}
	return ""
}

// writeLines never splits a line, in writes small enough for a pipe to take whole.
func writeLines(out io.Writer, label, text string) error {
	const atomic = 4096
	var pending []byte
	for line := range strings.Lines(text) {
		if len(pending)+len(label)+len(line) > atomic {
			if _, err := out.Write(pending); err != nil {
				return err
			}
			pending = pending[:0]
		}
		pending = append(append(pending, label...), line...)
	}
	_, err := out.Write(pending)
	return err
}

// page is the text of one stop. Much of it is the debuggee's, and must not command the terminal.
type page struct{ strings.Builder }

func (p *page) linef(format string, args ...any) {
	p.WriteString(types.Printable(fmt.Sprintf(format, args...)) + "\n")
}

// paragraph writes a message that may have colours and several lines. The later ones are indented, so that
// none can pass for one of ours.
func (p *page) paragraph(message string) {
	indent := ""
	for line := range strings.Lines(source.WithoutColour(message)) {
		p.linef("%s", strings.TrimRight(indent+strings.ReplaceAll(line, "\t", " "), " \r\n"))
		indent = "  "
	}
}

func (p textPrinter) Stop(stop Stop) error {
	var text page
	text.linef("")
	text.heading(stop)
	text.variables(stop)
	return writeLines(p.out, stop.label(), text.String())
}

func (p *page) variables(stop Stop) {
	for _, scope := range stop.Scopes {
		p.section(scope.Name, scope.Variables)
	}
	if len(stop.Expressions) > 0 {
		p.section("Expressions", stop.Expressions)
	}
	for _, saved := range stop.Saved {
		p.saved(saved)
	}
}

func (p *page) heading(stop Stop) {
	what := "Stopped"
	if stop.Exception != nil {
		p.paragraph(strings.TrimSuffix(stop.Exception.Class+": "+stop.Exception.Message, ": "))
		what = "Raised"
	}
	if stop.Reason == "pause" && stop.interrupted {
		what = "Interrupted"
	}
	p.calls(what, stop)
}

func (p *page) calls(what string, stop Stop) {
	if len(stop.Stack) == 0 {
		p.linef("%s outside your code", what)
		return
	}
	top := stop.Stack[0]
	p.linef("%s in %s at %s", what, top.Name, top.place())
	p.statement(stop.Source)
	const mostCallers = 10
	for i, caller := range stop.Stack[1:] {
		if i == mostCallers {
			p.linef("  … and %d more", len(stop.Stack)-1-i+stop.OmittedFrames)
			break
		}
		p.linef("  called from %s at %s", caller.Name, caller.place())
	}
}

func (p *page) statement(line string) {
	if text := strings.TrimSpace(strings.ReplaceAll(line, "\t", " ")); text != "" {
		p.linef("    %s", text)
	}
}

func (p *page) saved(saved Saved) {
	switch {
	case saved.Error != "":
		p.linef("Could not save %s: %s", saved.Expression, saved.Error)
	case saved.Note != "":
		p.linef("Saved %s to %s (%s)", saved.Expression, relative(saved.File), saved.Note)
	default:
		p.linef("Saved %s to %s", saved.Expression, relative(saved.File))
	}
}

func relative(path string) string {
	dir, _ := os.Getwd() // without one, the path stays whole
	if short, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(short) {
		return short
	}
	return path
}

func (p *page) section(name string, variables []Variable) {
	p.linef("%s", name)
	for _, variable := range variables {
		if variable.Error != "" {
			p.linef("  %s: %s", variable.Name, variable.Error)
			continue
		}
		name := variable.Name
		if variable.Type != "" {
			name += ": " + variable.Type
		}
		p.linef("  %s = %s", name, variable.Value)
		p.branches("  ", variable)
	}
}

func (p *page) branches(indent string, parent Variable) {
	rows := parent.Children
	if parent.Omitted > 0 {
		rows = append(append(rows[:parent.items:parent.items], Variable{}), rows[parent.items:]...)
	}
	for i, row := range rows {
		joint, rail := "├─ ", "│  "
		if i == len(rows)-1 {
			joint, rail = "└─ ", "   "
		}
		if parent.Omitted > 0 && i == parent.items {
			p.linef("%s… %d more", indent+joint, parent.Omitted)
			continue
		}
		p.linef("%s%s = %s", indent+joint, row.Name, row.Value)
		p.branches(indent+rail, row)
	}
}
