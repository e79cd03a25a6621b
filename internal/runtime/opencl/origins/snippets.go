package origins

import (
	"slices"
	"strings"
)

// A snippet such as "a+b" is in pyopencl's own kernels too. So a kernel is taken for a call's only
// if its name, its arguments and all its snippets agree with the call.

// agreement is how a call accounts for a kernel.
type agreement struct {
	file     *File
	snippets []template // for each filling; nil where it is not known
	score    int
}

func (m *Map) placeSnippets(files []*File, functions []function) {
	w, ok := wrapperIn(m.text, functions)
	if !ok {
		return
	}
	var best agreement
	for _, file := range files {
		file.parse()
		for _, c := range file.calls {
			if a := file.compare(c, w); a.score > best.score {
				best = a
			}
		}
	}
	for i, snippet := range best.snippets {
		if f := w.fillings[i]; f.macro != "" {
			m.placeUses(f.macro, best.file, snippet, functions[len(functions)-1])
		} else if snippet != nil {
			m.placeAligned(best.file, align(snippet, f.keys(), false), f.first)
		}
	}
}

// compare gives a score of 0 if the kernel is not the call's.
func (f *File) compare(c call, w wrapper) agreement {
	if c.family != w.family {
		return agreement{}
	}
	hasName, isOwnName := f.compareName(c, w)
	hasArguments, knowsArguments := f.compareArguments(c, w)
	if !hasName || knowsArguments && !hasArguments {
		return agreement{}
	}
	a := agreement{file: f, snippets: make([]template, len(w.fillings))}
	for i, filling := range w.fillings {
		values, isGiven := c.values[filling.parameter]
		if !isGiven {
			continue
		}
		snippet, evidence := f.bestSnippet(f.orAnyString(values), filling)
		if snippet == nil && len(values) > 0 && !f.template(values[0]).canGrow() {
			return agreement{}
		}
		a.snippets[i] = snippet
		a.score += evidence
	}
	// pyopencl names each of its own elementwise kernels, but not its reductions and scans.
	if !isOwnName && !hasArguments && c.family != elementwise && a.score < leastEvidence {
		return agreement{}
	}
	return a
}

// orAnyString allows for a computed argument, which may be a string that a helper was given.
func (f *File) orAnyString(values []*literal) []*literal {
	if len(values) == 0 {
		return f.host.literals
	}
	return values
}

func (f *File) compareName(c call, w wrapper) (agrees, isOwn bool) {
	values, isGiven := c.values["name"]
	if !isGiven {
		values, isGiven = c.values["name_prefix"]
	}
	if w.name == c.name && len(values) == 0 {
		return true, false
	}
	agrees = isGiven && slices.ContainsFunc(f.orAnyString(values), func(l *literal) bool {
		name := f.template(l).whole()
		return name.weight() > 0 && name.matches(w.name)
	})
	return agrees, agrees
}

func (f *File) compareArguments(c call, w wrapper) (agrees, isKnown bool) {
	lists := []string{c.arguments}
	for _, l := range c.values["arguments"] {
		lists = append(lists, strings.Join(f.template(l).texts(), " "))
	}
	for _, list := range lists {
		names, ok := argumentNames(list)
		agrees = agrees || ok && slices.Equal(names, w.arguments)
		isKnown = isKnown || ok
	}
	return agrees, isKnown
}

func (f *File) bestSnippet(values []*literal, filling filling) (best template, evidence int) {
	for _, l := range values {
		snippet := f.template(l)
		if found := filling.evidenceOf(snippet); found > evidence {
			best, evidence = snippet, found
		}
	}
	return best, evidence
}

// evidenceOf is 0 unless a snippet could have given all of the filling.
func (f filling) evidenceOf(snippet template) int {
	whole, key := snippet.whole(), keyOf(f.text)
	bare := strings.TrimSuffix(strings.TrimPrefix(key, "("), ")") // most macros add parentheses
	if whole.matches(key) || f.macro != "" && whole.matches(bare) {
		return whole.weight()
	}
	keys := f.keys()
	a := align(snippet, keys, false)
	if a.differences(snippet.canGrow()) > 0 || 2*len(a.pairs) < filled(keys) {
		return 0
	}
	return a.evidence()
}

func (f filling) keys() (keys []string) {
	for line := range strings.SplitSeq(f.text, "\n") {
		keys = append(keys, keyOf(line))
	}
	return keys
}

// placeUses gives a macro's snippet the lines that use the macro, since its code counts as theirs.
func (m *Map) placeUses(macro string, file *File, snippet template, kernel function) {
	for i := kernel.first; i <= kernel.last; i++ {
		if !strings.Contains(m.keys[i], macro+"(") {
			continue
		}
		for _, line := range snippet {
			if !line.isControl && !line.isBlank() {
				m.place(i, Origin{file.path, line.number})
			}
		}
	}
}
