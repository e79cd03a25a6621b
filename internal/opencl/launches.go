package opencl

import (
	"slices"

	"github.com/dap-numba/dap-numba/types"
)

// enqueued is a launch: a kernel with the arguments that it had at that moment.
type enqueued struct {
	kernelObject
	handle, queue         uint64
	dimensions            int64
	offset, global, local triple // local is zeros if the runtime chooses
	accepted, started     bool
	doubted               bool // it may have been paired with the wrong command
}

// started is a PoCL command, with its launch.
type started struct {
	command uint64 // 0 if the launch was read from it
	launch  *enqueued
}

// history relates the host's launches to the kernel that is running.
type history struct {
	launches int
	recent   []*enqueued // oldest first
	commands []started
}

const remembered = 1024

func (h *host) enqueue(a [6]uint64) func(uint64) {
	if h.launches++; h.layout != nil {
		return nil
	}
	k := h.kernel(a[1])
	next := &enqueued{kernelObject: kernelObject{k.name, slices.Clone(k.arguments)}, handle: a[1], queue: a[0], dimensions: int64(uint32(a[2]))}
	next.global = triple{1, 1, 1}
	if a[5] != 0 {
		next.local = next.global
	}
	for i, sizes := range []*triple{&next.offset, &next.global, &next.local} {
		copy(sizes[:], h.words(a[3+i], int(min(next.dimensions, 3))))
	}
	// It may start before the call returns.
	if h.recent = append(h.recent, next); len(h.recent) > remembered && h.recent[0].started {
		h.recent = h.recent[1:]
	}
	return func(status uint64) {
		if next.accepted = int32(status) == 0; !next.accepted || slices.Contains(next.global[:], 0) {
			h.recent = slices.DeleteFunc(h.recent, func(other *enqueued) bool { return other == next })
		}
	}
}

// holds looks for a pointer in one of PoCL's structures, whose layouts vary between versions.
func holds(mem types.Memory, structure, pointer uint64) bool {
	const searchedWords = 96
	for i := range uint64(searchedWords) {
		if word, err := types.ReadUint(mem, structure+8*i, 8); err != nil || word == pointer {
			return err == nil
		}
	}
	return false
}

// start pairs a command with the oldest waiting launch of its kernel.
func (h *host) start(a [6]uint64) func(uint64) {
	command := h.words(a[0], 3) // its hash, its function and its kernel
	if command[1] != 0 {        // PoCL 3.1 calls twice, and the first call finds the function
		return nil
	}
	if h.layout != nil {
		if launch := h.readLaunch(a[0]); launch != nil {
			h.remember(started{launch: launch})
		}
		return nil
	}
	handle := uint64(command[2])
	var first *enqueued
	certain := true
	for _, candidate := range h.recent {
		switch {
		case candidate.started || candidate.handle != handle:
		case first == nil:
			first = candidate
		default:
			certain = certain && candidate.queue == first.queue
		}
	}
	if first == nil {
		return nil
	}
	// If the guess between queues was wrong, the launches left waiting are wrong too.
	first.started, first.doubted = true, first.doubted || !certain
	for _, candidate := range h.recent {
		candidate.doubted = candidate.doubted || first.doubted && !candidate.started && candidate.handle == handle
	}
	h.remember(started{a[0], first})
	return nil
}

func (h *history) remember(next started) {
	h.commands = append(h.commands[max(len(h.commands)-remembered, 0):], next)
}

// candidates gives the launches that may be the one now running, which passes a test.
func (h *history) candidates(mem types.Memory, name string, entry uint64, fits func(*enqueued) bool) (found []*enqueued) {
	for _, recent := range slices.Backward(h.commands) {
		if (recent.command == 0 && recent.launch.name == name || holds(mem, recent.command, entry)) && fits(recent.launch) {
			if recent.launch.doubted {
				break
			}
			return []*enqueued{recent.launch}
		}
	}
	for _, candidate := range h.recent {
		if (candidate.name == name || candidate.name == "") && fits(candidate) {
			found = append(found, candidate)
		}
	}
	return found
}

// agreed gives a fact about the running launch, if all that it may be agree on it.
func agreed[T comparable](candidates []*enqueued, fact func(*enqueued) T) (value T, ok bool) {
	if len(candidates) == 0 {
		return value, false
	}
	value = fact(candidates[0])
	return value, !slices.ContainsFunc(candidates, func(other *enqueued) bool { return fact(other) != value })
}

func argumentCount(launch *enqueued) int { return len(launch.arguments) }

// extent is the memory that an argument points to.
type extent struct{ start, end uint64 }

// extentsOf gives one for each argument, empty if it has none. pointer reads an argument's value.
func extentsOf(candidates []*enqueued, pointer func(index int) uint64) []extent {
	count, ok := agreed(candidates, argumentCount)
	if !ok {
		return nil
	}
	extents := make([]extent, count)
	for i := range extents {
		size, ok := agreed(candidates, func(launch *enqueued) uint64 {
			if given := launch.arguments[i]; given.buffer != nil {
				return given.buffer.size
			}
			return launch.arguments[i].localSize
		})
		if !ok || size == 0 {
			continue
		}
		if start := pointer(i); start != 0 {
			extents[i] = extent{start, start + size}
		}
	}
	return extents
}

// bufferMemory implements c.Extents, so that pointers into buffers are shown as arrays.
type bufferMemory struct {
	types.Memory
	extents []extent
	own     extent // a parameter's own buffer, which wins where buffers overlap
}

func (m bufferMemory) WriteMemory(data []byte, addr uint64) error {
	return types.Place{Memory: m.Memory, Addr: addr}.Write(data)
}

func (m bufferMemory) Extent(addr uint64) (start, end uint64, ok bool) {
	if m.own.start <= addr && addr < m.own.end {
		return m.own.start, m.own.end, true
	}
	var found extent
	for _, candidate := range m.extents {
		if candidate.start <= addr && addr < candidate.end {
			if ok && candidate != found {
				return 0, 0, false
			}
			found, ok = candidate, true
		}
	}
	return found.start, found.end, ok
}
