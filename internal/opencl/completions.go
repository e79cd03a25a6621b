package opencl

import "slices"

// Intel's runtime does not show which launch is running. The host's waits rule out those that have ended.
var completions = map[string]follower{
	"clCreateCommandQueue":               func(h *host, a [6]uint64) func(uint64) { return h.createQueue(a[2]) },
	"clCreateCommandQueueWithProperties": (*host).createQueueWithProperties,
	"clFinish":                           func(h *host, a [6]uint64) func(uint64) { return h.drain(a[0]) },
	"clEnqueueReadBuffer":                (*host).readBack,
	"clEnqueueMapBuffer":                 (*host).mapBuffer,
}

const (
	clQueueProperties               = 0x1093
	clQueueOutOfOrderExecModeEnable = 1
)

func (h *host) createQueue(properties uint64) func(uint64) {
	return func(handle uint64) { h.inOrder[handle] = properties&clQueueOutOfOrderExecModeEnable == 0 }
}

func (h *host) createQueueWithProperties(a [6]uint64) func(uint64) {
	for addr := a[2]; ; addr += 16 {
		switch pair := h.words(addr, 2); pair[0] {
		case 0:
			return h.createQueue(0)
		case clQueueProperties:
			return h.createQueue(uint64(pair[1]))
		}
	}
}

// drain forgets the launches that are in a queue now, once the call has succeeded. Those that other
// threads add meanwhile may outlast it.
func (h *host) drain(queue uint64) func(status uint64) {
	before := map[*enqueued]bool{}
	for _, launch := range h.recent {
		before[launch] = launch.queue == queue && launch.accepted
	}
	return func(status uint64) {
		if int32(status) == 0 {
			h.recent = slices.DeleteFunc(h.recent, func(launch *enqueued) bool { return before[launch] })
		}
	}
}

// readBack has no twin for writes: a blocking write may return as soon as it has a copy of the data.
func (h *host) readBack(a [6]uint64) func(uint64) {
	if queue, blocks := a[0], uint32(a[2]) != 0; blocks && h.inOrder[queue] {
		return h.drain(queue)
	}
	return nil
}

func (h *host) mapBuffer(a [6]uint64) func(uint64) {
	finish := h.readBack(a)
	if finish == nil {
		return nil
	}
	return func(pointer uint64) {
		if pointer != 0 {
			finish(0)
		}
	}
}
