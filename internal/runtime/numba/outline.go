package numba

import (
	"regexp"
	"slices"
	"strings"
)

// These guess from a file's indentation. A wrong "no" only starts debugpy needlessly.

var (
	definition = regexp.MustCompile(`^(async\s+def|def|class)\s`)
	compiles   = regexp.MustCompile(`(?m)^@\s*(\w+\.)*(njit|jit|vectorize|guvectorize|cfunc|stencil|jitclass|register_jitable)\b`)
	notNumbas  = regexp.MustCompile(`forceobj\s*=\s*True|@\s*(np|numpy|jax|torch)\.`)
	objectMode = regexp.MustCompile(`^with\s+(\w+\.)*objmode\b`)
)

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t\f")) }

func isBlank(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

// FirstStatement moves a line number down over comments and blank lines.
func FirstStatement(text string, number int) int {
	for lines := strings.Split(text, "\n"); number < len(lines) && isBlank(lines[number-1]); {
		number++
	}
	return number
}

// IsCompiledOnly reports whether a line of a file belongs to a function that Numba's decorator replaces.
func (r *Runtime) IsCompiledOnly(text string, number int) bool {
	disabled := r.plan.Environment["NUMBA_DISABLE_JIT"]
	if r.jitDisabled || disabled != "" && disabled != "0" || !strings.Contains(text, "numba") {
		return false
	}
	lines := strings.Split(text, "\n")
	at := min(FirstStatement(text, number), len(lines)) - 1
	for at < len(lines)-1 && strings.HasPrefix(strings.TrimSpace(lines[at]), "@") {
		at++
	}
	for limit := indentOf(lines[at]) + 1; at >= 0 && limit > 0; at-- {
		statement := strings.TrimSpace(lines[at])
		if isBlank(statement) || indentOf(lines[at]) >= limit || statement[0] == ')' {
			continue
		}
		if limit = indentOf(lines[at]); objectMode.MatchString(statement) {
			return false
		}
		if above := decorators(lines[:at], limit); definition.MatchString(statement) && compiles.MatchString(above) {
			return !notNumbas.MatchString(above)
		}
	}
	return false
}

// decorators gives those that end some lines, with any that span several.
func decorators(lines []string, indent int) (found string) {
	pending := ""
	for _, line := range slices.Backward(lines) {
		statement := strings.TrimSpace(line)
		switch pending = statement + "\n" + pending; {
		case isBlank(line) || indentOf(line) > indent || statement[0] == ')':
		case statement[0] == '@':
			found, pending = pending+found, ""
		default:
			return found
		}
	}
	return found
}

// DefinesInterpreted reports whether a file has a function of some name that the interpreter runs.
func (r *Runtime) DefinesInterpreted(text, name string) bool {
	pattern, err := regexp.Compile(`(?m)^[ \t]*(async\s+)?def\s+` + regexp.QuoteMeta(name) + `\s*\(`)
	return err == nil && slices.ContainsFunc(pattern.FindAllStringIndex(text, -1), func(at []int) bool {
		return !r.IsCompiledOnly(text, strings.Count(text[:at[0]], "\n")+1)
	})
}
