package numba

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/dap-numba/dap-numba/types"
)

// timeType is datetime64 or timedelta64, written as NumPy's str writes them.
type timeType struct {
	types.Layout
	unit  string
	delta bool
}

var unitNames = map[string]string{
	"": "generic time units", "Y": "years", "M": "months", "W": "weeks", "D": "days", "h": "hours",
	"m": "minutes", "s": "seconds", "ms": "milliseconds", "us": "microseconds", "ns": "nanoseconds",
	"ps": "picoseconds", "fs": "femtoseconds", "as": "attoseconds",
}

var fractionDigits = map[string]int{"ms": 3, "us": 6, "ns": 9, "ps": 12, "fs": 15, "as": 18}

func (t timeType) At(mem types.Memory, addr uint64) types.Value {
	bits, err := types.ReadUint(mem, addr, 8)
	if err != nil {
		return types.Unavailablef(t, "%v", err)
	}
	text := "NaT"
	switch count := int64(bits); {
	case count == math.MinInt64:
	case t.delta:
		text = strconv.FormatInt(count, 10) + " " + unitNames[t.unit]
	default:
		var ok bool
		if text, ok = formatDatetime(count, t.unit); !ok {
			return types.Unavailablef(t, "%d %s from 1970 is not a date", count, unitNames[t.unit])
		}
	}
	return moment{types.Text{Type: t.Label, Text: text}}
}

// moment is a date or a span of time.
type moment struct{ types.Text }

func formatDatetime(count int64, unit string) (string, bool) {
	switch unit {
	case "Y":
		return fmt.Sprintf("%04d", 1970+count), count <= math.MaxInt64-1970
	case "M":
		years, month := floorDivide(count, 12)
		return fmt.Sprintf("%04d-%02d", 1970+years, month+1), true
	case "W":
		return formatDate(7 * count), count*7/7 == count
	case "D":
		return formatDate(count), true
	case "h":
		days, hour := floorDivide(count, 24)
		return fmt.Sprintf("%sT%02d", formatDate(days), hour), true
	case "m":
		hours, minute := floorDivide(count, 60)
		return appendToDatetime(hours, "h", fmt.Sprintf(":%02d", minute))
	case "s":
		minutes, second := floorDivide(count, 60)
		return appendToDatetime(minutes, "m", fmt.Sprintf(":%02d", second))
	}
	digits, ok := fractionDigits[unit]
	if !ok {
		return "", false
	}
	seconds, fraction := floorDivide(count, int64(math.Pow10(digits)))
	return appendToDatetime(seconds, "s", fmt.Sprintf(".%0*d", digits, fraction))
}

func appendToDatetime(count int64, unit, rest string) (string, bool) {
	text, ok := formatDatetime(count, unit)
	return text + rest, ok
}

// formatDate reaches years beyond package time's through the calendar's 400-year cycle.
func formatDate(days int64) string {
	const daysPerCycle = 146097
	cycles, day := floorDivide(days, daysPerCycle)
	date := time.Unix(day*24*60*60, 0).UTC()
	return fmt.Sprintf("%04d-%02d-%02d", int64(date.Year())+400*cycles, date.Month(), date.Day())
}

func floorDivide(n, divisor int64) (quotient, remainder int64) {
	quotient, remainder = n/divisor, n%divisor
	if remainder < 0 {
		return quotient - 1, remainder + divisor
	}
	return quotient, remainder
}
