package python

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/dap-numba/dap-numba/types"
)

var (
	digits     = `[0-9](?:_?[0-9])*`
	floatText  = regexp.MustCompile(`^[+-]?(?:(?:` + digits + `(?:\.(?:` + digits + `)?)?|\.` + digits + `)(?:e[+-]?` + digits + `)?|inf|infinity)$`)
	notANumber = regexp.MustCompile(`^[+-]?nan$`)
)

// toFloat is float().
func toFloat(_ *evaluator, x types.Value) (types.Value, error) {
	written, isText := stringIn(x)
	if !isText {
		number, err := floatIn(unwrapped(x))
		return newFloat(number), err
	}
	text := strings.ToLower(strings.TrimSpace(written))
	if notANumber.MatchString(text) {
		return newFloat(math.NaN()), nil
	}
	number, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if !floatText.MatchString(text) || err != nil && !errors.Is(err, strconv.ErrRange) {
		return nil, fmt.Errorf("ValueError: could not convert string to float: %s", show(x))
	}
	return newFloat(number), nil
}
