package testenv

import (
	"flag"

	"pgregory.net/rapid"
)

// Check runs a property test. The seed is fixed unless -rapid.seed gives another.
func Check(t rapid.TB, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("1") // a number always parses
	}
	rapid.Check(t, property)
}
