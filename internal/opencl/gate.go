package opencl

import (
	"encoding/binary"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/expr"
)

// groupGate is the part of a kernel's stub that tells the groups where a condition may hold.
type groupGate struct {
	process backend.Process
	engine.Gate
	boxAddr uint64
	size    triple
}

// Gate implements engine.Gater.
func (k *kernel) Gate(conditions []engine.Placed) (engine.Gate, bool) {
	wanted := k.boxOf(conditions[0])
	for _, condition := range conditions[1:] {
		wanted = wanted.hull(k.boxOf(condition))
	}
	if k.gate == nil || wanted == everywhere {
		return engine.Gate{}, false
	}
	return k.gate.Gate, k.gate.process.WriteMemory(wanted.encode(k.gate.size), k.gate.boxAddr) == nil
}

// box bounds the work-items for which a condition can hold: the group's id on the x axis, the global
// id on that axis, and so on for y and z. Both ends are included.
type box [6]interval

type interval struct{ low, high int64 }

const boxSize = 6 * 16

var everywhere = func() (b box) {
	for i := range b {
		b[i].high = math.MaxInt64
	}
	return b
}()

func (b box) hull(other box) box {
	for i := range b {
		b[i].low, b[i].high = min(b[i].low, other[i].low), max(b[i].high, other[i].high)
	}
	return b
}

func (b box) intersection(other box) box {
	for i := range b {
		b[i].low, b[i].high = max(b[i].low, other[i].low), min(b[i].high, other[i].high)
	}
	return b
}

// encode widens the global ids' bounds, since the stub tests only that of a group's first work-item.
func (b box) encode(size triple) (data []byte) {
	for i, bounds := range b {
		if i%2 == 1 {
			bounds.low -= size[i/2] - 1
		}
		data = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(data, uint64(bounds.low)), uint64(bounds.high))
	}
	return data
}

// boxOf understands comparisons of ids with whole numbers, joined by && and ||. Anything else may hold anywhere.
func (k *kernel) boxOf(placed engine.Placed) box {
	tokens, err := expr.Scan(placed.Condition)
	var words []string
	for err == nil && tokens.Next.Kind != expr.End {
		words = append(words, tokens.Take().Text)
	}
	return aliases(func(name string) (alias, bool) { return k.aliasAt(placed.Addr, name) }).boxOfWords(words, 0)
}

// aliases finds the variables that stand for ids.
type aliases func(name string) (alias, bool)

func (find aliases) boxOfWords(words []string, depth int) box {
	for _, operator := range []string{",", "?", "||", "&&"} { // loosest first
		parts := splitOutside(words, operator)
		if len(parts) == 1 {
			continue
		}
		if operator == "," || operator == "?" {
			return everywhere
		}
		whole := find.boxOfWords(parts[0], depth)
		for _, part := range parts[1:] {
			if operator == "||" {
				whole = whole.hull(find.boxOfWords(part, depth))
			} else {
				whole = whole.intersection(find.boxOfWords(part, depth))
			}
		}
		return whole
	}
	if len(words) > 2 && words[0] == "(" && closing(words) == len(words)-1 && depth < expr.MaxDepth {
		return find.boxOfWords(words[1:len(words)-1], depth+1)
	}
	for i, word := range words {
		if len(words) != 3 {
			break
		}
		if found, ok := find(word); ok {
			b := boxOfComparison(strings.Join(slices.Replace(slices.Clone(words), i, i+1, found.id), " "))
			if found.narrow && slices.ContainsFunc(b[:], func(bounds interval) bool { return bounds.low != bounds.high && bounds.high != math.MaxInt64 }) {
				return everywhere // an id that has wrapped is below any bound
			}
			return b
		}
	}
	return boxOfComparison(strings.Join(words, " "))
}

var nesting = map[string]int{"(": 1, "[": 1, ")": -1, "]": -1}

// closing finds the match of the bracket that some words begin with.
func closing(words []string) int {
	depth := 0
	for i, word := range words {
		if depth += nesting[word]; depth == 0 {
			return i
		}
	}
	return -1
}

func splitOutside(words []string, operator string) (parts [][]string) {
	depth, start := 0, 0
	for i, word := range words {
		if depth += nesting[word]; depth == 0 && word == operator {
			parts, start = append(parts, words[start:i]), i+1
		}
	}
	return append(parts, words[start:])
}

const (
	idPattern       = `get_(?P<kind>group|global)_id \( (?P<axis>[012]) \)`
	operatorPattern = ` (?P<operator>==|<=?|>=?) `
	numberPattern   = `(?P<number>0|[1-9]\d{0,17})[uUlL]*`
)

var (
	idFirst     = regexp.MustCompile("^" + idPattern + operatorPattern + numberPattern + "$")
	numberFirst = regexp.MustCompile("^" + numberPattern + operatorPattern + idPattern + "$")
)

func boxOfComparison(text string) box {
	for pattern, mirror := range map[*regexp.Regexp]*strings.Replacer{idFirst: strings.NewReplacer(), numberFirst: strings.NewReplacer("<", ">", ">", "<")} {
		match := pattern.FindStringSubmatch(text)
		if match == nil {
			continue
		}
		part := func(name string) string { return match[pattern.SubexpIndex(name)] }
		n, _ := strconv.ParseInt(part("number"), 10, 64) // the pattern bounds it
		b, i := everywhere, 2*int(part("axis")[0]-'0')
		if part("kind") == "global" {
			i++
		}
		switch mirror.Replace(part("operator")) {
		case "==":
			b[i].low, b[i].high = n, n
		case "<":
			b[i].high = n - 1
		case "<=":
			b[i].high = n
		case ">":
			b[i].low = n + 1
		case ">=":
			b[i].low = n
		}
		return b
	}
	return everywhere
}
