package dapio

import "github.com/dap-numba/dap-numba/internal/check"

// Our own messages about checks.
const (
	// FindingRequest gives the Finding that the program has stopped for.
	FindingRequest = "dap-numba/finding"
	// CheckedEvent has a check.Summary, and comes before the program's exit.
	CheckedEvent = "dap-numba/checked"
)

// Finding is a check.Finding, with the client's names for files.
type Finding struct {
	Check   string        `json:"check"`
	Message string        `json:"message"`
	Related []check.Place `json:"related"`
	Advice  string        `json:"advice"`
}
