package launch

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"github.com/dap-numba/dap-numba/internal/source"
)

// Environment is a set of environment variables.
type Environment map[string]string

// environmentFor starts from some inherited variables, then applies envFile, then env.
func environmentFor(arguments Arguments, dir string, inherited []string) (Environment, error) {
	environment := Environment{}
	for _, entry := range inherited {
		name, value, _ := strings.Cut(entry, "=")
		environment[name] = value
	}
	if arguments.EnvFile != "" {
		path := within(dir, arguments.EnvFile)
		text, err := source.ReadText(path)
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
