package opencl

import (
	"regexp"
	"slices"
	"strings"
)

// alias is a variable that only ever holds one of a work-item's ids.
type alias struct {
	id string // as the words of a call
	// narrow means that it is less than the id, once that passes 32 bits.
	narrow bool
}

// aliasAt looks at the variable that a name means at an address.
func (k *kernel) aliasAt(addr uint64, name string) (alias, bool) {
	call := k.FunctionAt(addr).Calls(addr)[0]
	for _, variable := range slices.Backward(call.Variables) {
		if strings.TrimPrefix(variable.Name, k.Renamed) != name {
			continue
		}
		if variable.Line < 1 || variable.Line >= min(call.Line, len(k.source.lines)) || k.source.finder.plan.Paths.Real(variable.File) != k.source.path {
			break
		}
		return aliasIn(k.source.lines, variable.Line, name)
	}
	return alias{}, false
}

var (
	comments   = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/`)
	nextKernel = regexp.MustCompile(`(?m)^\s*(__)?kernel\b`)
	// What these bring in may assign to any variable.
	hiddenWrites = regexp.MustCompile(`#\s*include|#\s*define(\\\n|.)*?([^=!<>]=[^=]|[<>]{2}=|\+\+|--|&)`)
)

// aliasIn reads the source, and gives up at anything that looks like a second assignment.
func aliasIn(lines []string, declaredOn int, name string) (alias, bool) {
	name = regexp.QuoteMeta(name)
	declaration := regexp.MustCompile(`^\s*(?:const\s+)?(int|uint|unsigned|unsigned int|size_t|long|ulong)\s+(?:const\s+)?` +
		`(?:\w+\s*=\s*\w+\(\d\)\s*,\s*)*` + name + `\s*=\s*(get_global_id|get_group_id)\s*\(\s*([012])\s*\)\s*[;,]`)
	rest := comments.ReplaceAllString(strings.Join(lines[declaredOn-1:], "\n"), " ")
	parts := declaration.FindStringSubmatch(rest)
	if parts == nil || hiddenWrites.MatchString(comments.ReplaceAllString(strings.Join(lines, "\n"), " ")) {
		return alias{}, false
	}
	write := regexp.MustCompile(`(\+\+|--|[^&]&)[\s(]*` + name + `\b|\b` + name + `[\s)]*(\+\+|--|([-+*/%&|^]|<<|>>)?=[^=])`)
	if write.MatchString(" " + nextKernel.Split(rest[len(parts[0]):], 2)[0]) {
		return alias{}, false
	}
	return alias{parts[2] + " ( " + parts[3] + " )", !slices.Contains([]string{"size_t", "long", "ulong"}, parts[1])}, true
}
