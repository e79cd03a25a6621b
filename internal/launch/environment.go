package launch

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/joho/godotenv"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Environment is a set of environment variables.
type Environment map[string]string

// environmentFor starts from our own variables, then applies envFile, then env.
func environmentFor(arguments Arguments, dir string) (Environment, error) {
	environment := Environment{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		environment[name] = value
	}
	if arguments.EnvFile != "" {
		path := within(dir, arguments.EnvFile)
		text, err := ReadText(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read envFile: %w", err)
		}
		variables, err := godotenv.Unmarshal(text)
		if err != nil {
			return nil, fmt.Errorf("envFile %s: %w", path, err)
		}
		maps.Copy(environment, variables)
	}
	for name, value := range arguments.Env {
		if value == nil {
			delete(environment, name)
		} else {
			environment[name] = *value
		}
	}
	return environment, nil
}

// List gives the variables as NAME=value, sorted.
func (e Environment) List() []string {
	list := make([]string, 0, len(e))
	for _, name := range slices.Sorted(maps.Keys(e)) {
		list = append(list, name+"="+e[name])
	}
	return list
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ReadText reads a user's file without its byte order mark, and with every line end as \n.
func ReadText(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return lineEnds.Replace(string(data)), err
}
