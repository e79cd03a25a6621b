"""Times a kernel of kernels.cl, then launches it once more with the last input negative."""

import json
import sys
import time
from pathlib import Path

import clhost
import numpy as np
import pyopencl as cl

# The kernel, the global and local sizes, and the launches that are timed together.
WORK = {
    "product": ("product", (512, 512), (16, 16), 1),
    "stencil": ("stencil", (2048, 2048), (64, 4), 1),
    "reduction": ("reduction", (4_000_000,), (256,), 1),
    "saxpy": ("saxpy", (4_000_000,), (256,), 1),
    "launches": ("saxpy", (64,), (64,), 2000),
}
name, size, local_size, launches = WORK[sys.argv[1]]
kernel = cl.Kernel(clhost.build(clhost.read(Path(__file__).with_suffix(".cl"))), name)
numbers = np.random.default_rng(1).integers(1, 9, size).astype(np.float32).ravel()
source, target = clhost.buffer(numbers), clhost.buffer(np.zeros_like(numbers))


def timed(count):
    start = time.perf_counter()
    for _ in range(count):
        kernel(clhost.queue, size, local_size, source, target)
    clhost.queue.finish()
    return time.perf_counter() - start


timed(1)
best = min(timed(launches) for _ in range(7))
result = np.empty_like(numbers)
cl.enqueue_copy(clhost.queue, result, target)

numbers[-1] = -1e9
cl.enqueue_copy(clhost.queue, source, numbers)
print(json.dumps({"best": best, "last": timed(1), "sum": result.sum(dtype=np.float64)}))
