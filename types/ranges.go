package types

import (
	"fmt"
	"iter"
	"strconv"
)

// span is the value of a range row: the items of a sequence from start up to end.
type span struct {
	whole      Sequence
	start, end int64
}

func (s span) Len() int64     { return s.end - s.start }
func (span) TypeName() string { return "" }

func (s span) Format(line *Line) {
	line.List("[", "]", s.Len(), func(i int64) { FormatMember(line, s.whole.Item(s.start+i)) })
}

func (n Node) rangeRows(items span) []Node {
	var rows []Node
	base := firstNumber(items.whole)
	for start, end := range ranges(items.start, items.end) {
		rows = append(rows, Node{rangeName(base+start, base+end, base+items.whole.Len()), span{items.whole, start, end}, n.path})
	}
	return rows
}

func firstNumber(value Value) int64 {
	if based, ok := value.(Based); ok {
		return based.FirstNumber()
	}
	return 0
}

// ranges cuts an interval into at most fanOut parts, whose length is a power of fanOut.
func ranges(start, end int64) iter.Seq2[int64, int64] {
	length := int64(fanOut)
	for (end-start-1)/length >= fanOut {
		length *= fanOut
	}
	return func(yield func(int64, int64) bool) {
		for from := start; from < end; {
			to := from + min(length, end-from)
			if !yield(from, to) {
				return
			}
			from = to
		}
	}
}

// rangeName pads with zeros so that the names sort as text.
func rangeName(start, end, total int64) string {
	digits := len(strconv.FormatInt(total, 10))
	return fmt.Sprintf("[%0*d:%0*d]", digits, start, digits, end)
}
