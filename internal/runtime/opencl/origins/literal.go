package origins

import "strings"

// hole stands for text that the host puts in at run time.
const hole = "\x00"

// literal is the value of a host's string, or of several that it joins.
type literal struct {
	start, end          int // in the file's text
	firstLine, lastLine int // the last is the last on which it has any text
	opensLine           bool
	lines               []literalLine
}

// literalLine is a line of the value, with the line of the file on which its text begins.
type literalLine struct {
	text    []byte
	number  int
	hasText bool
}

// wholeText treats a file as one literal.
func wholeText(text string) *literal {
	l := &literal{}
	for i, line := range strings.Split(text, "\n") {
		l.lines = append(l.lines, literalLine{text: []byte(line), number: i + 1})
	}
	return l
}

// add appends a character that was written on some line of the file.
func (l *literal) add(c byte, number int) {
	current := &l.lines[len(l.lines)-1]
	if !current.hasText {
		current.number = number
	}
	if c == '\n' {
		l.lines = append(l.lines, literalLine{number: number})
		return
	}
	current.text = append(current.text, c)
	if c != ' ' && c != '\t' {
		current.hasText, l.lastLine = true, number
	}
}

func (l *literal) text() string {
	var text strings.Builder
	for i, line := range l.lines {
		if i > 0 {
			text.WriteByte('\n')
		}
		text.Write(line.text)
	}
	return text.String()
}

func (l *literal) covers(number int) bool { return l.firstLine <= number && number <= l.lastLine }
