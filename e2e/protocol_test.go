package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

// required lists the body fields that the protocol's schema demands, by command or event. A name
// after a dot belongs to each element of the array before it.
var required = map[string][]string{
	"setBreakpoints": {"breakpoints.verified"}, "setFunctionBreakpoints": {"breakpoints.verified"},
	"threads":    {"threads.id", "threads.name"},
	"stackTrace": {"stackFrames.id", "stackFrames.name", "stackFrames.line", "stackFrames.column"},
	"scopes":     {"scopes.name", "scopes.variablesReference", "scopes.expensive"},
	"variables":  {"variables.name", "variables.value", "variables.variablesReference"},
	"evaluate":   {"result", "variablesReference"}, "setVariable": {"value"}, "setExpression": {"value"},
	"exceptionInfo": {"exceptionId", "breakMode"}, "source": {"content"},
	"setDataBreakpoints": {"breakpoints.verified"}, "dataBreakpointInfo": {"description"}, "completions": {"targets.label"},
	"readMemory": {"address"}, "disassemble": {"instructions.address", "instructions.instruction"}, "continued": {"threadId"},
	"progressStart": {"progressId", "title"}, "progressUpdate": {"progressId"}, "progressEnd": {"progressId"},
	"stopped": {"reason"}, "exited": {"exitCode"}, "thread": {"reason", "threadId"}, "output": {"output"},
	"breakpoint": {"reason", "breakpoint"}, "process": {"name"},
}

// checkMessage finds what would trip an editor, or break our own promises to one.
func checkMessage(data []byte) error {
	var message map[string]any
	if err := json.Unmarshal(data, &message); err != nil {
		return err
	}
	if body, _ := message["body"].(map[string]any); message["command"] == "dataBreakpointInfo" {
		delete(body, "dataId") // null is how it says that there is none
	}
	if hasNull(message) {
		return fmt.Errorf("a null")
	}
	if seq, _ := message["seq"].(float64); seq < 1 {
		return fmt.Errorf("no seq")
	}
	if message["success"] == false {
		if message["message"] == nil {
			return fmt.Errorf("a failure with no message")
		}
		return nil
	}
	kind, _ := message["event"].(string)
	if kind == "" {
		kind, _ = message["command"].(string)
	}
	body, _ := message["body"].(map[string]any)
	for _, path := range required[kind] {
		name, inner, nested := strings.Cut(path, ".")
		if body[name] == nil {
			return fmt.Errorf("no %s", name)
		}
		elements, _ := body[name].([]any)
		for _, element := range elements {
			fields, _ := element.(map[string]any)
			if nested && fields[inner] == nil {
				return fmt.Errorf("no %s", path)
			}
			if text, _ := fields["value"].(string); utf8.RuneCountInString(text) > 200 || strings.Contains(text, "\n") {
				return fmt.Errorf("a value that is not one line of at most 200 characters")
			}
		}
	}
	return nil
}

func hasNull(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		for _, member := range value {
			if hasNull(member) {
				return true
			}
		}
	case []any:
		for _, element := range value {
			if hasNull(element) {
				return true
			}
		}
	}
	return value == nil
}

func TestCheckMessageRejectsFaults(t *testing.T) {
	for _, message := range []string{
		`{"seq":1,"command":"variables","success":true,"body":{"variables":null}}`,
		`{"seq":1,"command":"variables","success":true,"body":{"variables":[{"name":"x","value":"1"}]}}`,
		`{"seq":1,"command":"next","success":false}`,
		`{"seq":1,"event":"exited","body":{}}`,
		`{"event":"initialized"}`,
	} {
		if checkMessage([]byte(message)) == nil {
			t.Errorf("accepted %s", message)
		}
	}
}
