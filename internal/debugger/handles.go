package debugger

import "math"

// Counter numbers handles. It outlasts them, so that a late request cannot reach something else.
type Counter struct{ last int }

func (c *Counter) next() int {
	c.last = c.last%math.MaxInt32 + 1 // the protocol's limit
	return c.last
}

// Handles numbers the things that a client can refer to.
type Handles[Key comparable, T any] struct {
	counter *Counter
	items   map[int]T
	numbers map[Key]int
}

// NewHandles makes an empty set.
func NewHandles[Key comparable, T any](counter *Counter) *Handles[Key, T] {
	return &Handles[Key, T]{counter, map[int]T{}, map[Key]int{}}
}

// Add gives the same number for the same key, so that asking twice costs no more memory. No number is 0.
func (h *Handles[Key, T]) Add(key Key, item T) int {
	number, known := h.numbers[key]
	if !known {
		number = h.counter.next()
		h.numbers[key] = number
	}
	h.items[number] = item
	return number
}

// Get finds what a number stands for.
func (h *Handles[Key, T]) Get(number int) (T, bool) {
	item, ok := h.items[number]
	return item, ok
}
