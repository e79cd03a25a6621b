package types

import "sync"

// Scratch is a buffer on loan, so that a long scan makes no garbage. Its first contents are arbitrary.
type Scratch struct{ Data []byte }

var spare = sync.Pool{New: func() any { return new(Scratch) }}

// Borrow lends a buffer until its Return.
func Borrow(size int64) *Scratch {
	scratch := spare.Get().(*Scratch)
	if int64(cap(scratch.Data)) < size {
		scratch.Data = make([]byte, size)
	}
	scratch.Data = scratch.Data[:size]
	return scratch
}

// Return ends the loan.
func (s *Scratch) Return() { spare.Put(s) }
