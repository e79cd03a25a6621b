package types

import (
	"strings"
	"unicode"
)

// RowWidth is the most characters in a row's value.
const RowWidth = 200

// Style says how to write a value.
type Style struct {
	Width int  // the most characters; 0 means RowWidth
	Hex   bool // integers in hexadecimal
}

// Line is a value's one-line text under construction. Lists stop asking for items once it is full,
// which is what bounds the cost of a row.
type Line struct {
	Style
	text   []rune
	elided bool
	// When the whole text does not fit, room is kept for each open list's ellipsis and bracket.
	keepsRoom bool
	kept      int
}

// Summary writes a value on one line.
func Summary(value Value, style Style) string {
	if style.Width == 0 {
		style.Width = RowWidth
	}
	line := Line{Style: style}
	if value.Format(&line); line.elided || line.full() {
		line = Line{Style: style, keepsRoom: true}
		value.Format(&line)
	}
	if line.full() {
		return string(line.text[:style.Width-1]) + "…"
	}
	return string(line.text)
}

func (l *Line) full() bool { return len(l.text)+l.kept > l.Width }

// Text appends text, made Printable.
func (l *Line) Text(text string) { l.text = append(l.text, []rune(Printable(text))...) }

// Printable replaces control characters, which may come from the debuggee.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// List writes as many of count comma-separated items as fit.
func (l *Line) List(opening, closing string, count int64, item func(i int64)) {
	l.join(opening, ", ", closing, count, item)
}

// Run is List without the commas, for the characters of a string.
func (l *Line) Run(opening, closing string, count int64, item func(i int64)) {
	l.join(opening, "", closing, count, item)
}

func (l *Line) join(opening, separator, closing string, count int64, item func(i int64)) {
	room := 0
	if l.keepsRoom {
		room = len(separator) + 1 + len(closing)
	}
	l.Text(opening)
	l.kept += room
	for i := range count {
		if i > 0 {
			l.Text(separator)
		}
		start := len(l.text)
		skipped := l.elided || l.full()
		if !skipped {
			item(i)
		}
		if skipped || l.full() {
			l.text = append(l.text[:start], '…')
			l.elided = true
			break
		}
	}
	l.kept -= room
	l.Text(closing)
}
