package adapter

// mostHandles leaves the rest of the protocol's numbers to debugpy.
const mostHandles = 1 << 30

// handles numbers the things that a client can refer to during one stop. The numbers go on rising
// from stop to stop, so that a late request cannot reach something else.
type handles[Key comparable, T any] struct {
	last   int
	items  map[int]T
	number map[Key]int
	keys   map[int]Key
}

// add gives the same number for the same key, so that asking twice costs no more memory.
func (h *handles[Key, T]) add(key Key, item T) int {
	if h.items == nil {
		h.items, h.number, h.keys = map[int]T{}, map[Key]int{}, map[int]Key{}
	}
	if h.number[key] == 0 {
		h.last = h.last%mostHandles + 1
		h.number[key], h.keys[h.last] = h.last, key
	}
	h.items[h.number[key]] = item
	return h.number[key]
}

func (h *handles[Key, T]) get(number int) (T, bool) {
	item, ok := h.items[number]
	return item, ok
}

func (h *handles[Key, T]) keyOf(number int) (Key, bool) {
	key, ok := h.keys[number]
	return key, ok
}

func (h *handles[Key, T]) clear() { h.items, h.number, h.keys = nil, nil, nil }
