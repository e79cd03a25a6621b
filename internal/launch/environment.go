package launch

import (
	"maps"
	"slices"
	"strings"
)

// Environment is a set of environment variables.
type Environment map[string]string

// makeEnvironment starts from some inherited variables, then applies envFile, then env.
func (p *Plan) makeEnvironment(inherited []string) error {
	p.Environment = Environment{}
	for _, entry := range inherited {
		name, value, _ := strings.Cut(entry, "=")
		p.Environment[name] = value
	}
	p.Environment.apply(p.Env) // for the file to refer to
	if p.EnvFile == "" {
		return nil
	}
	variables, warnings, err := readEnvFile(p.Absolute(p.Paths.ToDebuggee(p.EnvFile)), p.Environment)
	p.Warnings = append(p.Warnings, warnings...)
	maps.Copy(p.Environment, variables)
	p.Environment.apply(p.Env)
	return err
}

// apply takes nil to remove a variable.
func (e Environment) apply(changes map[string]*string) {
	for name, value := range changes {
		if value == nil {
			delete(e, name)
		} else {
			e[name] = *value
		}
	}
}

// List gives the variables as NAME=value, sorted.
func (e Environment) List() []string {
	list := make([]string, 0, len(e))
	for _, name := range slices.Sorted(maps.Keys(e)) {
		list = append(list, name+"="+e[name])
	}
	return list
}
