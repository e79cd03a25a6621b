package launch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// unhonoured holds the keys of debugpy's that have no effect here, each with what happens instead.
var unhonoured = map[string]string{
	"autoReload":           "changed code is not reloaded",
	"autoStartBrowser":     "no browser is started",
	"breakOnSystemExit":    "SystemExit does not stop the program",
	"consoleName":          `the terminal is named "dap-numba"`,
	"consoleTitle":         `the terminal is named "dap-numba"`,
	"debugAdapterPath":     `to use another debugpy, name its folder with "debugpyPath"`,
	"debugOptions":         "give each option as a key of its own",
	"debugpyArgs":          "debugpy has no command line here",
	"django":               "templates cannot be debugged",
	"gevent":               `for debugpy to follow greenlets, set GEVENT_SUPPORT to True in "env"`,
	"guiEventLoop":         "no event loop runs while the program is stopped",
	"jinja":                "templates cannot be debugged",
	"logToFile":            "to keep a log, start the adapter with --log",
	"onTerminate":          "the program gets SIGTERM",
	"purpose":              "the Python extension uses only configurations of its own type for tests",
	"pyramid":              "templates cannot be debugged",
	"qt":                   "Qt's threads get no special support",
	"redirectOutput":       "the output goes only to the terminal",
	"rules":                `only "justMyCode" decides which files are skipped`,
	"showReturnValue":      "a result shows only after a step out of compiled code",
	"sudo":                 "the program runs as the adapter's user",
	"variablePresentation": "interpreted variables are grouped in debugpy's usual way",
	"waitOnAbnormalExit":   "the terminal does not wait for a key",
	"waitOnNormalExit":     "the terminal does not wait for a key",
}

// adaptDebugpyKeys settles the keys that debugpy spells in a second way, and warns of those that ask for what we lack.
func (a *Arguments) adaptDebugpyKeys(given map[string]json.RawMessage) (warnings []string) {
	switch {
	case len(a.Python) == 0:
		a.Python = a.PythonPath
	case len(a.PythonPath) > 0 && !slices.Equal(a.Python, a.PythonPath):
		warnings = append(warnings, `The launch key "pythonPath" is ignored, since "python" is given too.`)
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		instead, isUnhonoured := unhonoured[key]
		isMet := key == "redirectOutput" && !a.InTerminal()
		if isUnhonoured && !isMet && asksForSomething(given[key]) {
			warnings = append(warnings, fmt.Sprintf("The launch key %q is ignored: %s.", key, instead))
		}
	}
	return warnings
}

func asksForSomething(value json.RawMessage) bool {
	var compact bytes.Buffer
	_ = json.Compact(&compact, value) // it has been parsed once
	return !slices.Contains([]string{`false`, `null`, `""`, `[]`, `{}`, `"none"`, `{"enable":false}`}, compact.String())
}

// refuseSockets explains debugpy's ways to attach, which no warning could make up for.
func refuseSockets(given map[string]json.RawMessage) error {
	for _, key := range []string{"connect", "listen", "port"} {
		if given[key] != nil {
			return errors.New(`dap-numba cannot attach through debugpy's "` + key + `", since it must control the process: ` +
				`run it on the program's machine, and give a "processId"`)
		}
	}
	return nil
}
