package origins

import "strings"

// keyOf leaves out of a line whatever indenting, escaping and wrapping may change.
func keyOf(text string) string {
	text = strings.ReplaceAll(text, "//CL//", "") // pyopencl's mark for editors
	key := make([]byte, 0, len(text))
	for _, c := range []byte(text) {
		switch c {
		case ' ', '\t', '\r', '\n', '\\':
			continue
		case '{', '}', '%', hole[0]: // a format string doubles these
			if len(key) > 0 && key[len(key)-1] == c {
				continue
			}
		}
		key = append(key, c)
	}
	return strings.TrimRight(string(key), ";")
}

// pattern is the parts of a key that lie between its holes.
type pattern []string

func patternOf(text string) pattern { return strings.Split(keyOf(text), hole) }

func (p pattern) hasHoles() bool { return len(p) > 1 }

// weight is how many characters a match is sure to have in common.
func (p pattern) weight() (count int) {
	for _, part := range p {
		count += len(part)
	}
	return count
}

func (p pattern) matches(key string) bool {
	rest, ok := strings.CutPrefix(key, p[0])
	if !ok || !p.hasHoles() {
		return ok && rest == ""
	}
	for _, part := range p[1 : len(p)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, p[len(p)-1])
}
