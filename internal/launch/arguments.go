// Package launch turns a launch request into a process to start: it checks the arguments, finds the
// interpreter, and provides the environment and the streams.
package launch

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/source"
)

// The values of Arguments.Parallel and Arguments.DebugBuild.
const (
	// Auto, for either key, leaves a kernel as in a plain run until it is looked at.
	Auto = "auto"
	// Serial runs parallel loops and work-groups in order, on one thread.
	Serial = "serial"
	// Threads keeps them parallel, even where they have a breakpoint.
	Threads = "threads"
	// Always builds every kernel for debugging from the start.
	Always = "always"
)

// Arguments are the keys of a launch or attach request.
type Arguments struct {
	Program      string               `json:"program,omitempty"`
	Module       string               `json:"module,omitempty"`
	Code         Words                `json:"code,omitempty"` // its lines
	Python       Words                `json:"python,omitempty"`
	PythonPath   Words                `json:"pythonPath,omitempty"` // Parse copies it to Python
	PythonArgs   []string             `json:"pythonArgs,omitempty"`
	Args         []string             `json:"args,omitempty"`
	ShellArgs    string               `json:"-"` // "args", if that is a string
	Cwd          string               `json:"cwd,omitempty"`
	Env          map[string]*string   `json:"env,omitempty"` // null removes a variable
	EnvFile      string               `json:"envFile,omitempty"`
	StopOnEntry  bool                 `json:"stopOnEntry"`
	NoDebug      bool                 `json:"noDebug"`
	Console      string               `json:"console,omitempty"`
	JustMyCode   bool                 `json:"justMyCode"`
	BoundsCheck  bool                 `json:"boundsCheck"`
	Parallel     string               `json:"parallel"`
	DebugBuild   string               `json:"debugBuild"`
	Checks       []string             `json:"checks,omitempty"`
	PathMappings []source.PathMapping `json:"pathMappings,omitempty"`
	Interpreted  bool                 `json:"interpreted"`
	DebugpyPath  string               `json:"debugpyPath,omitempty"`
	SubProcess   bool                 `json:"subProcess"`
	ProcessID    ProcessID            `json:"processId,omitempty"`
	CoreFile     string               `json:"coreFile,omitempty"`
}

// Defaults gives the arguments of a request with no keys.
func Defaults() Arguments {
	return Arguments{JustMyCode: true, BoundsCheck: true, Parallel: Auto, DebugBuild: Auto, Interpreted: true}
}

// IsAttach reports whether the program is not ours to start.
func (a Arguments) IsAttach() bool { return a.ProcessID != 0 || a.CoreFile != "" }

// CheckSet gives the checks that are on from the start, whatever the exception filters are.
func (a Arguments) CheckSet() check.Set {
	set, _ := check.Parse(a.Checks) // Parse has refused any mistake
	return set
}

// InTerminal reports whether the client is to provide a terminal.
func (a Arguments) InTerminal() bool { return strings.HasSuffix(a.Console, "Terminal") }

// ProcessID is a number in JSON or, as editors' pickers give it, a string.
type ProcessID int

// UnmarshalJSON implements json.Unmarshaler.
func (id *ProcessID) UnmarshalJSON(data []byte) error {
	number, err := strconv.ParseUint(strings.Trim(string(data), `" `), 10, 31)
	*id = ProcessID(number)
	return err
}

// Words is a command, or some lines: in JSON, one string or an array of them.
type Words []string

// UnmarshalJSON implements json.Unmarshaler.
func (w *Words) UnmarshalJSON(data []byte) error {
	var word string
	if json.Unmarshal(data, &word) != nil {
		return json.Unmarshal(data, (*[]string)(w))
	}
	if word != "" {
		*w = Words{word}
	}
	return nil
}

// Parse reads a request's arguments. The warnings are about keys that it ignores.
func Parse(raw json.RawMessage, attaching bool) (arguments Arguments, warnings []string, err error) {
	var given map[string]json.RawMessage
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return arguments, nil, errors.New("the launch arguments must be an object")
	}
	arguments = Defaults()
	fields := map[string]any{}
	for field, value := range reflect.ValueOf(&arguments).Elem().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		fields[key] = value.Addr().Interface()
	}
	delete(fields, "-")
	if json.Unmarshal(given["args"], &arguments.ShellArgs) == nil {
		delete(given, "args")
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if field, known := fields[key]; !known {
			if meant := nearMiss(key, slices.Sorted(maps.Keys(fields))); meant != "" {
				warnings = append(warnings, fmt.Sprintf("The launch key %q is ignored. Did you mean %q?", key, meant))
			}
		} else if !isEmptyTable(given[key], field) && json.Unmarshal(given[key], field) != nil {
			return arguments, nil, fmt.Errorf("the launch key %q must be %s, not %.80s", key, describe(key, field), given[key])
		}
	}
	warnings = append(warnings, arguments.adaptDebugpyKeys(given)...)
	if _, err := check.Parse(arguments.Checks); err != nil {
		return arguments, warnings, fmt.Errorf(`"checks": %w`, err)
	}
	if attaching && !arguments.IsAttach() {
		return arguments, warnings, cmp.Or(refuseSockets(given), arguments.checkAttach())
	}
	if attaching {
		return arguments, warnings, arguments.checkAttach()
	}
	return arguments, warnings, arguments.Check()
}

// isEmptyTable accepts [] for {} and the reverse, since Lua has only one kind of table.
func isEmptyTable(value json.RawMessage, field any) bool {
	kind := reflect.TypeOf(field).Elem().Kind()
	text := strings.Join(strings.Fields(string(value)), "")
	return (kind == reflect.Map || kind == reflect.Slice) && (text == "[]" || text == "{}")
}

func (a Arguments) checkAttach() error {
	if (a.ProcessID == 0) == (a.CoreFile == "") {
		return errors.New(`the attach arguments need either a "processId" or a "coreFile"`)
	}
	return nil
}

// Check is for a launch.
func (a Arguments) Check() error {
	switch {
	case a.IsAttach():
		return errors.New(`"processId" and "coreFile" need "request": "attach"`)
	case !slices.Contains([]string{"", "internalConsole", "integratedTerminal", "externalTerminal"}, a.Console):
		return fmt.Errorf(`"console" must be "internalConsole", "integratedTerminal" or "externalTerminal", not %q`, a.Console)
	case a.Program == "" && a.Module == "" && len(a.Code) == 0:
		return errors.New(`the launch arguments need a "program" or a "module", or else "code"`)
	case len(a.Code) > 0 && a.Program+a.Module != "":
		return errors.New(`the launch arguments cannot have "code" as well as a "program" or a "module"`)
	case a.Program != "" && a.Module != "":
		return errors.New(`the launch arguments cannot have both a "program" and a "module"`)
	}
	return a.CheckModes()
}

// CheckModes checks the keys that take one of a few words.
func (a Arguments) CheckModes() error {
	switch {
	case !slices.Contains([]string{Auto, Serial, Threads}, a.Parallel):
		return fmt.Errorf(`"parallel" must be %q, %q or %q, not %q`, Auto, Serial, Threads, a.Parallel)
	case a.DebugBuild != Auto && a.DebugBuild != Always:
		return fmt.Errorf(`"debugBuild" must be %q or %q, not %q`, Auto, Always, a.DebugBuild)
	}
	return nil
}

func describe(key string, field any) string {
	if key == "args" {
		return "an array of strings, or one string for the shell"
	}
	switch field.(type) {
	case *bool:
		return "true or false"
	case *ProcessID:
		return "a process's number"
	case *Words:
		return "a string or an array of strings"
	case *[]string:
		return "an array of strings"
	case *map[string]*string:
		return "an object whose values are strings"
	case *[]source.PathMapping:
		return "an array of objects with a localRoot and a remoteRoot"
	}
	return "a string"
}

// nearMiss finds the known key that an unknown one is probably a slip for. Editors add keys of their
// own, so a mere resemblance does not count.
func nearMiss(key string, known []string) string {
	const longKey = 6
	for _, candidate := range known {
		allowed := 1
		if len(candidate) >= longKey {
			allowed = 2
		}
		if len(key) <= 2*len(candidate) && levenshtein.ComputeDistance(strings.ToLower(key), strings.ToLower(candidate)) <= allowed {
			return candidate
		}
	}
	return ""
}
