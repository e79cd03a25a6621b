package source

import "regexp"

var colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

// WithoutColour takes a terminal's colour codes out of a message. Numba puts them in its errors.
func WithoutColour(message string) string { return colourCode.ReplaceAllString(message, "") }
