package origins

import (
	"regexp"
	"strings"
)

// host is what a Python, C or C++ file says about its strings.
type host struct {
	literals []*literal
	// code is the text with its strings and comments blanked out.
	code string
	// statements holds the lines on which a statement of Python begins.
	statements map[int]bool
	// replaced are the words that the host passes to str.replace.
	replaced []string
}

type hostScanner struct {
	host
	text     string
	blanked  []byte
	isPython bool
	at, line int
}

func scanHost(text string, isPython bool) host {
	s := &hostScanner{text: text, blanked: []byte(text), isPython: isPython, line: 1}
	s.statements = map[int]bool{}
	s.scanCode(0)
	s.code = string(s.blanked)
	for _, call := range replaceCall.FindAllStringSubmatch(text, -1) {
		s.replaced = append(s.replaced, call[1])
	}
	return s.host
}

func (s *hostScanner) sees(prefix string) bool { return strings.HasPrefix(s.text[s.at:], prefix) }

func (s *hostScanner) advance(count int) {
	end := min(s.at+count, len(s.text))
	s.line += strings.Count(s.text[s.at:end], "\n")
	s.at = end
}

func (s *hostScanner) blank(from int) {
	for i := from; i < s.at; i++ {
		s.blanked[i] = ' '
	}
}

func (s *hostScanner) skipComment(closing string, closingKept int) {
	from := s.at
	length := strings.Index(s.text[from:], closing)
	if length < 0 {
		length = len(s.text)
	}
	s.advance(length + len(closing) - closingKept)
	s.blank(from)
}

// scanCode reads to the end of the file or, when nested in an f-string, to the end of the field.
func (s *hostScanner) scanCode(nesting int) {
	var previous *literal
	depth := 0
	isBetweenStatements := nesting == 0
	for s.at < len(s.text) {
		c := s.text[s.at]
		if s.isPython && isBetweenStatements && !strings.ContainsRune(" \t\n#", rune(c)) {
			s.statements[s.line], isBetweenStatements = true, false
		}
		switch {
		case s.isPython && c == '#' && nesting == 0, !s.isPython && s.sees("//"):
			s.skipComment("\n", 1)
			continue
		case !s.isPython && s.sees("/*"):
			s.skipComment("*/", 0)
			continue
		case c == '"' || c == '\'':
			previous = s.scanString(previous, nesting)
			continue
		case c == '\\':
			s.advance(1)
		case c == '}' && depth == 0 && nesting > 0:
			return
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth = max(depth-1, 0)
		case c == '\n' && s.isPython && depth == 0 && nesting == 0:
			previous, isBetweenStatements = nil, true
		}
		s.advance(1)
	}
}

// spliced matches what may lie between two parts of one string: a value in Python, or a macro in C.
var spliced = regexp.MustCompile(`^(\+\s*[\w.]+(\([\w.,\s*/+-]*\)|\[\w+\])?\s*\+|[A-Z_][A-Z_0-9]*(\(\w*\))?)$`)

// literalAt goes on with the previous literal if the string at some offset is joined to it.
func (s *hostScanner) literalAt(start int, previous *literal) *literal {
	const longestGap = 400
	if previous != nil && start-previous.end < longestGap {
		gap := strings.Trim(string(s.blanked[previous.end:max(start, previous.end)]), " \t\n\\")
		if gap == "" {
			return previous
		}
		if spliced.MatchString(gap) {
			previous.add(hole[0], s.line)
			return previous
		}
	}
	before := strings.TrimRight(s.text[:start], " \t")
	l := &literal{start: start, firstLine: s.line, opensLine: strings.HasSuffix(before, "\n"), lines: []literalLine{{number: s.line}}}
	s.literals = append(s.literals, l)
	return l
}

// quoting is how a string is written.
type quoting struct {
	prefix, opening, closing string
	isRaw, hasFields         bool
}

func (s *hostScanner) quoting() quoting {
	before := s.text[:s.at]
	stem := strings.TrimRight(before, "rRfFbBuU")
	quote := s.text[s.at : s.at+1]
	q := quoting{opening: quote, closing: quote}
	if stem == "" || !isWordByte(stem[len(stem)-1]) {
		q.prefix = before[len(stem):]
	}
	q.isRaw, q.hasFields = strings.ContainsAny(q.prefix, "rR"), strings.ContainsAny(q.prefix, "fF")
	if triple := strings.Repeat(quote, 3); s.isPython && s.sees(triple) {
		q.opening, q.closing = triple, triple
	}
	if !s.isPython && q.isRaw {
		delimiter, _, _ := strings.Cut(s.text[s.at+1:], "(")
		q.opening, q.closing = `"`+delimiter+"(", ")"+delimiter+`"`
	}
	return q
}

func (s *hostScanner) scanString(previous *literal, nesting int) *literal {
	const deepest = 8
	q := s.quoting()
	start := s.at - len(q.prefix)
	l := s.literalAt(start, previous)
	s.advance(len(q.opening))
	for s.at < len(s.text) && !s.sees(q.closing) {
		c := s.text[s.at]
		switch {
		case c == '\n' && len(q.closing) == 1: // it was never closed
			q.closing = ""
		case c == '\\' && s.at+1 < len(s.text) && (s.isPython || !q.isRaw):
			s.scanEscape(l, q.isRaw)
		case q.hasFields && (s.sees("{{") || s.sees("}}")):
			l.add(c, s.line)
			s.advance(2)
		case q.hasFields && c == '{' && nesting < deepest:
			l.add(hole[0], s.line)
			s.advance(1)
			s.scanCode(nesting + 1)
			s.advance(1)
		default:
			l.add(c, s.line)
			s.advance(1)
		}
	}
	s.advance(len(q.closing))
	s.blank(start)
	l.end = s.at
	return l
}

func (s *hostScanner) scanEscape(l *literal, isRaw bool) {
	switch c := s.text[s.at+1]; {
	case isRaw:
		l.add('\\', s.line)
		l.add(c, s.line)
	case c == 'n':
		l.add('\n', s.line)
	case c == 't' || c == 'r':
		l.add(' ', s.line)
	case c != '\n':
		l.add(c, s.line)
	}
	s.advance(2)
}
