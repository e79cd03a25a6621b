package origins

import (
	"regexp"
	"strings"
)

// template is some lines of a literal. Which engine renders it is not known, so the fields of every
// engine count as holes. Plain C that looks like a field, such as {0}, still matches itself.
type template []templateLine

type templateLine struct {
	number int    // in the file
	text   string // with holes
	// The loose pattern has holes for words in capitals too, which a host may replace in its own way.
	strict, loose pattern
	// isControl marks a line of the template's own language, which is not copied.
	isControl bool
	// isOptional marks one in a branch or a loop.
	isOptional bool
	// loop is the same, and not zero, for all the lines of an outermost loop.
	loop int
}

var (
	field = regexp.MustCompile(strings.Join([]string{
		`\$\{([^{}]|\{[^{}]*\})*\}`, `\$\w+`, // Mako and string.Template
		`\{\{[^{};]*\}\}`, `\{%.*%\}`, `\{#.*#\}`, // Jinja
		`\{([^{};\s][^{};]*)?\}`,                // str.format
		`%(\(\w+\))?[-+#0-9.]*[lz]*[sdiufgexr]`, // the % operator and printf
	}, "|"))
	capitals = regexp.MustCompile(`@\w+@|\b[A-Z_][A-Z_0-9]*\b`)
	// control captures the keyword of a line of Mako or Jinja.
	control = regexp.MustCompile(`^\s*(?:%\s*((?:end)?(?:for|while|if)|elif|else)\b.*|\{%[-+]?\s*(\w+)(?:[^%]|%[^}])*%\}\s*|##.*|</?%.*)$`)
)

func newTemplate(l *literal, replaced []string) (t template) {
	var blocks []string // the keywords of those that are open
	loop, loopDepth := 0, 0
	inPython := false // between Mako's <% and %>
	for i, written := range l.lines {
		text := string(written.text)
		parts := control.FindStringSubmatch(text)
		if parts == nil && !inPython {
			line := newLine(written.number, text, replaced)
			line.isOptional, line.loop = len(blocks) > 0, loop
			t = append(t, line)
			continue
		}
		trimmed, keyword := strings.TrimSpace(text), ""
		if !inPython {
			keyword = parts[1] + parts[2]
		}
		inPython = (inPython || trimmed == "<%" || trimmed == "<%!" || strings.HasPrefix(trimmed, "<% ")) && !strings.Contains(text, "%>")
		switch keyword {
		case "if", "for", "while":
			blocks = append(blocks, keyword)
			if loop == 0 && keyword != "if" {
				loop, loopDepth = i+1, len(blocks)
			}
		case "endif", "endfor", "endwhile":
			if len(blocks) == loopDepth {
				loop = 0
			}
			blocks = blocks[:max(len(blocks)-1, 0)]
		}
		// As a directive, it keeps the braces of two branches from being counted twice.
		t = append(t, templateLine{number: written.number, text: "#" + keyword, isControl: true, loop: loop})
	}
	return t
}

func newLine(number int, text string, replaced []string) templateLine {
	text = field.ReplaceAllLiteralString(text, hole)
	loose := text
	for _, word := range replaced {
		loose = strings.ReplaceAll(loose, word, hole)
	}
	loose = capitals.ReplaceAllLiteralString(loose, hole)
	return templateLine{number: number, text: text, strict: patternOf(text), loose: patternOf(loose)}
}

// fit is how much of a program's line this one accounts for: 0 if it cannot have given it.
func (l *templateLine) fit(key string) int {
	switch {
	case l.isControl || key == "":
		return 0
	case l.strict.matches(key):
		return l.strict.weight()
	case l.loose.matches(key):
		return l.loose.weight()
	}
	return 0
}

func (l *templateLine) isBlank() bool {
	return !l.isControl && !l.strict.hasHoles() && l.strict[0] == ""
}

// isRequired reports whether every rendering has a line that this one fits.
func (l *templateLine) isRequired() bool {
	return !l.isControl && !l.isOptional && !l.strict.hasHoles() && l.loose.weight() > 0
}

// canGrow reports whether a rendering may have lines that none of these fit.
func (t template) canGrow() bool {
	for _, line := range t {
		if line.isControl || line.strict.hasHoles() || line.loose.hasHoles() && line.loose.weight() == 0 {
			return true
		}
	}
	return false
}

func (t template) texts() []string {
	texts := make([]string, len(t))
	for i, line := range t {
		texts[i] = line.text
	}
	return texts
}

// whole is the pattern of all the lines, run together.
func (t template) whole() pattern { return patternOf(strings.Join(t.texts(), "")) }
