package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// schema is as much of JSON Schema as the protocol's specification uses.
type schema struct {
	Ref                  string `json:"$ref"`
	AllOf, OneOf         []*schema
	Type                 any // a name, or a list of them
	Enum                 []any
	Required             []string
	Properties           map[string]*schema
	AdditionalProperties json.RawMessage
	Items                *schema
}

// specification holds the protocol's definitions by name.
type specification map[string]*schema

// specificationCopy names a file for a run of the tests that has no Go.
const specificationCopy = "DAP_NUMBA_TEST_SPECIFICATION"

// readSpecification finds the copy from which go-dap's types are generated.
func readSpecification() ([]byte, error) {
	if path := os.Getenv(specificationCopy); path != "" {
		return os.ReadFile(path)
	}
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/google/go-dap").Output()
	if err != nil {
		return nil, fmt.Errorf("cannot find go-dap: %w", err)
	}
	return os.ReadFile(filepath.Join(strings.TrimSpace(string(module)), "cmd/gentypes/debugProtocol.json"))
}

var loadSpecification = sync.OnceValues(func() (specification, error) {
	text, err := readSpecification()
	if err != nil {
		return nil, err
	}
	var whole struct{ Definitions specification }
	err = json.Unmarshal(text, &whole)
	return whole.Definitions, err
})

// definitionFor names the one that a message of the adapter's must match.
func definitionFor(message map[string]any) string {
	name, _ := message["command"].(string)
	suffix := "Request"
	switch {
	case message["type"] == "event":
		name, _ = message["event"].(string)
		if strings.HasPrefix(name, "dap-numba/") {
			return "Event"
		}
		suffix = "Event"
	case message["success"] == false:
		return "ErrorResponse"
	case strings.HasPrefix(name, "dap-numba/"):
		return "Response"
	case message["type"] == "response":
		suffix = "Response"
	}
	initial := min(len(name), 1)
	return strings.ToUpper(name[:initial]) + name[initial:] + suffix
}

func (spec specification) checkAgainst(name string, value any) error {
	if spec[name] == nil {
		return fmt.Errorf("the protocol has no %s", name)
	}
	return spec.check(spec[name], value)
}

func (spec specification) check(s *schema, value any) error {
	if s.Ref != "" {
		return spec.checkAgainst(strings.TrimPrefix(s.Ref, "#/definitions/"), value)
	}
	for _, part := range s.AllOf {
		if err := spec.check(part, value); err != nil {
			return err
		}
	}
	switch {
	case s.OneOf != nil && !slices.ContainsFunc(s.OneOf, func(choice *schema) bool { return spec.check(choice, value) == nil }):
		return errors.New("it fits none of its forms")
	case s.Type != nil && !hasType(value, s.Type):
		return fmt.Errorf("%.40v is no %v", value, s.Type)
	case s.Enum != nil && !slices.Contains(s.Enum, value):
		return fmt.Errorf("%.40v is not among %v", value, s.Enum)
	}
	if items, ok := value.([]any); ok && s.Items != nil {
		for i, item := range items {
			if err := spec.check(s.Items, item); err != nil {
				return fmt.Errorf("[%d]: %w", i, err)
			}
		}
	}
	if members, ok := value.(map[string]any); ok {
		return spec.checkMembers(s, members)
	}
	return nil
}

func (spec specification) checkMembers(s *schema, members map[string]any) error {
	for _, name := range s.Required {
		if _, isPresent := members[name]; !isPresent {
			return fmt.Errorf("no %s", name)
		}
	}
	var others *schema
	if s.AdditionalProperties != nil && json.Unmarshal(s.AdditionalProperties, &others) != nil {
		others = nil // it is only true
	}
	for name, member := range members {
		own, isListed := s.Properties[name]
		if !isListed {
			own = others
		}
		if own == nil {
			continue
		}
		if err := spec.check(own, member); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func hasType(value, wanted any) bool {
	if choices, ok := wanted.([]any); ok {
		return slices.ContainsFunc(choices, func(choice any) bool { return hasType(value, choice) })
	}
	switch value := value.(type) {
	case bool:
		return wanted == "boolean"
	case string:
		return wanted == "string"
	case float64: // the specification's text limits an integer to 32 bits
		return wanted == "number" || wanted == "integer" && value == math.Trunc(value) && math.Abs(value) <= math.MaxInt32
	case []any:
		return wanted == "array"
	case map[string]any:
		return wanted == "object"
	}
	return wanted == "null"
}
