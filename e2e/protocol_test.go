package e2e

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"unicode/utf8"
)

// checkMessage finds what would trip an editor, or break our own promises to one.
func checkMessage(data []byte) error {
	var message map[string]any
	if err := json.Unmarshal(data, &message); err != nil {
		return err
	}
	spec, err := loadSpecification()
	if err != nil {
		return err
	}
	if err := spec.checkAgainst(definitionFor(message), message); err != nil {
		return err
	}
	return checkPromises(message)
}

// checkPromises is for what the specification allows, but editors take badly.
func checkPromises(message map[string]any) error {
	body, _ := message["body"].(map[string]any)
	if message["command"] == "dataBreakpointInfo" {
		delete(body, "dataId") // null is how it says that there is none
	}
	seq, _ := message["seq"].(float64)
	switch {
	case hasNull(message):
		return errors.New("a null")
	case seq < 1:
		return errors.New("a seq below 1")
	case message["success"] == false && message["message"] == nil:
		return errors.New("a failure with no message")
	case message["event"] == "stopped" && body["threadId"] == nil:
		return errors.New("a stop with no thread")
	}
	rows, _ := body["variables"].([]any)
	for _, row := range rows {
		fields, _ := row.(map[string]any)
		if text, _ := fields["value"].(string); utf8.RuneCountInString(text) > 200 || strings.Contains(text, "\n") {
			return errors.New("a value that is not one line of at most 200 characters")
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
	const response, event = `{"seq":1,"type":"response","request_seq":1,`, `{"seq":1,"type":"event",`
	for message, fault := range map[string]string{
		response + `"command":"variables","success":true,"body":{"variables":null}}`:                          "no array",
		response + `"command":"variables","success":true,"body":{"variables":[{"name":"x","value":"1"}]}}`:    "no variablesReference",
		response + `"command":"exceptionInfo","success":true,"body":{"exceptionId":"E","breakMode":"often"}}`: "not among",
		response + `"command":"threads","success":true,"body":{"threads":[{"id":4294967296,"name":"t"}]}}`:    "no integer",
		response + `"command":"next","success":false,"body":{}}`:                                              "no message",
		response + `"command":"dap-numba/arrayCells","success":true,"body":{"cells":null}}`:                   "a null",
		event + `"event":"exited","body":{}}`:                                                                 "no exitCode",
		event + `"event":"exited","body":{"exitCode":"0"}}`:                                                   "no integer",
		event + `"event":"invented"}`:                                                                         "has no InventedEvent",
		`{"type":"event","event":"initialized"}`:                                                              "no seq",
		`{"seq":1,"type":"request","command":"runInTerminal","arguments":{"args":[]}}`:                        "no cwd",
	} {
		if err := checkMessage([]byte(message)); err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("%s gave %v", message, err)
		}
	}
}
