package launch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/dap-numba/dap-numba/internal/source"
)

// The dotenv libraries all differ from VS Code, whose files these are: they drop backslashes and unknown names.
var (
	assignment = regexp.MustCompile(`^\s*(?:export\s+)?([\pL\pN_.]+)\s*[=:]`)
	// A quoted value may span lines. Only a comment may follow it.
	quoted  = regexp.MustCompile(`^(?s:"(?:\\.|[^"\\])*"|'[^']*'|"[^"\n]*")([^\S\n]*(?:#.*)?)(?:\n|$)`)
	comment = regexp.MustCompile(`\s#.*`)
	special = regexp.MustCompile(`\\[$n"\\]|\$\{\w+\}|\$[A-Z0-9_]+`)
)

// envFile reads NAME=value lines.
type envFile struct {
	// outer is what ${NAME} sees beyond the file's own variables.
	outer     Environment
	variables Environment
}

// readEnvFile takes a file that is not there for an empty one.
func readEnvFile(path string, outer Environment) (variables Environment, warnings []string, err error) {
	info, err := os.Stat(path)
	isMissing := errors.Is(err, fs.ErrNotExist)
	switch {
	case filepath.Base(path) == ".env" && (isMissing || err == nil && info.IsDir()):
		return nil, nil, nil // a default that few projects use, and a common name for a virtual environment
	case isMissing:
		return nil, []string{fmt.Sprintf("The envFile %s does not exist.", path)}, nil
	}
	text, err := source.ReadText(path)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read envFile: %w", err)
	}
	file := envFile{outer: outer, variables: Environment{}}
	if skipped := file.parse(text); len(skipped) > 0 {
		warnings = []string{fmt.Sprintf("The envFile %s has no NAME=value on %s.", path, listLines(skipped))}
	}
	return file.variables, warnings, nil
}

// listLines leaves out their text, which may be a secret.
func listLines(numbers []int) string {
	const most = 5
	if len(numbers) == 1 {
		return fmt.Sprintf("line %d, which is skipped", numbers[0])
	}
	listed := strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers[:min(len(numbers), most)]), "[]"), " ", ", ")
	if len(numbers) > most {
		listed += fmt.Sprintf(" and %d more", len(numbers)-most)
	}
	return "lines " + listed + ", which are skipped"
}

// parse gives the numbers of the lines that make no sense.
func (f envFile) parse(text string) (skipped []int) {
	for number := 1; text != ""; number++ {
		line, rest, _ := strings.Cut(text, "\n")
		head := assignment.FindStringSubmatch(line)
		trimmed := strings.TrimSpace(line)
		switch {
		case trimmed == "" || trimmed[0] == '#':
		case head == nil:
			skipped = append(skipped, number)
		default:
			f.variables[head[1]], rest = f.value(text[len(head[0]):])
			entry := text[:len(text)-len(rest)]
			number += strings.Count(strings.TrimSuffix(entry, "\n"), "\n")
		}
		text = rest
	}
	return skipped
}

// value reads one from the start of a text, and gives the lines after it.
func (f envFile) value(text string) (value, rest string) {
	start := strings.TrimLeft(text, " \t")
	match := quoted.FindStringSubmatchIndex(start)
	if match == nil {
		line, rest, _ := strings.Cut(text, "\n")
		return f.expand(strings.TrimSpace(comment.ReplaceAllString(line, "")), false), rest
	}
	value, rest = start[1:match[2]-1], start[match[1]:]
	if start[0] == '\'' {
		return value, rest
	}
	return f.expand(value, true), rest
}

func (f envFile) expand(value string, isQuoted bool) string {
	return special.ReplaceAllStringFunc(value, func(found string) string {
		switch {
		case found == `\$`:
			return "$"
		case found == `\n` && isQuoted:
			return "\n"
		case found == `\"` && isQuoted:
			return `"`
		case found[0] == '\\':
			return found
		}
		name := strings.Trim(found, "${}")
		if own, isDefined := f.variables[name]; isDefined {
			return own
		}
		if strings.HasPrefix(found, "${") {
			return f.outer[name]
		}
		return found // such as a part of a password
	})
}
