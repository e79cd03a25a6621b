package numba

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/types"
)

// spot is something that the agent's checks count or refer to: see agent/_dap_numba/checks/library.py.
// Each kind sets only some fields.
type spot struct {
	Number   uint64 `json:"number"`
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`

	// A fault has these.
	Check   check.Set `json:"check"`
	Message []piece   `json:"message"`
	Advice  string    `json:"advice"`
	Related []struct {
		What []piece `json:"what"`
		Word uint64  `json:"word"`
	} `json:"related"`

	// Text is what a message says of this place, such as "wrote".
	Text string `json:"text"`
	// Unchecked is a sentence for the summary, and IsChecked marks a function that has checks.
	Unchecked string `json:"unchecked"`
	IsChecked bool   `json:"checked"`
}

// piece is part of a message: a text, or else a word of the details that the code has filled in.
type piece struct {
	Text string `json:"text"`
	Word uint64 `json:"word"`
	Form string `json:"form"`
}

type spots map[uint64]spot

// details is the block from which a message's holes are filled.
type details struct {
	spots spots
	mem   types.Memory
	addr  uint64
}

func (d details) finding(fault spot) check.Finding {
	found := check.Finding{Check: fault.Check, Message: d.write(fault.Message), Advice: fault.Advice}
	for _, related := range fault.Related {
		number, _ := d.word(related.Word) // no spot has the number 0
		if place, ok := d.spots[number]; ok && place.File != "" {
			found.Related = append(found.Related, check.Place{
				What: d.write(related.What), Function: plainName(place.Function), File: place.File, Line: place.Line,
			})
		}
	}
	return found
}

func (d details) word(position uint64) (uint64, error) {
	return types.ReadUint(d.mem, d.addr+8*position, 8)
}

func (d details) write(pieces []piece) string {
	var text strings.Builder
	for _, part := range pieces {
		text.WriteString(d.show(part))
	}
	return text.String()
}

func (d details) show(part piece) string {
	if part.Form == "" {
		return part.Text
	}
	word, err := d.word(part.Word)
	switch {
	case err != nil:
		return fmt.Sprintf("<unavailable: %v>", err)
	case part.Form == "spot":
		return d.spots[word].Text
	case part.Form == "float":
		return types.NewFloat("float64", math.Float64frombits(word)).String()
	case part.Form == "unsigned":
		return strconv.FormatUint(word, 10)
	}
	return strconv.FormatInt(int64(word), 10)
}
