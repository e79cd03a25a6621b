package adapter

import "math"

// handles numbers the things that a client can refer to during one stop. The numbers go on rising
// from stop to stop, so that a late request cannot reach something else.
type handles[Key comparable, T any] struct {
	last   int
	items  map[int]T
	number map[Key]int
}

// add gives the same number for the same key, so that asking twice costs no more memory.
func (h *handles[Key, T]) add(key Key, item T) int {
	if h.items == nil {
		h.items, h.number = map[int]T{}, map[Key]int{}
	}
	if h.number[key] == 0 {
		h.last = h.last%math.MaxInt32 + 1
		h.number[key] = h.last
	}
	h.items[h.number[key]] = item
	return h.number[key]
}

func (h *handles[Key, T]) get(number int) (T, bool) {
	item, ok := h.items[number]
	return item, ok
}

func (h *handles[Key, T]) clear() { h.items, h.number = nil, nil }
