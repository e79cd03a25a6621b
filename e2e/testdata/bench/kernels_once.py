"""Times each kernel of kernels.cl at a size that a simulator can manage, and prints JSON as everyday.py does."""

import json
import time
from pathlib import Path

import clhost
import numpy as np
import pyopencl as cl

SIZES = {
    "product": ((96, 96), (16, 16)),
    "stencil": ((384, 384), (64, 4)),
    "reduction": ((65_536,), (256,)),
    "saxpy": ((262_144,), (256,)),
}
program = clhost.build(clhost.read(Path(__file__).with_name("kernels.cl")))


def measure(name, size, local_size):
    kernel = cl.Kernel(program, name)
    numbers = np.random.default_rng(1).integers(1, 9, size).astype(np.float32).ravel()
    source, target = clhost.buffer(numbers), clhost.buffer(np.zeros_like(numbers))

    def launch():
        start = time.perf_counter()
        kernel(clhost.queue, size, local_size, source, target).wait()
        return time.perf_counter() - start

    best = min(launch() for _ in range(3))  # the first builds the kernel
    cl.enqueue_copy(clhost.queue, numbers, target)
    return {"title": name, "run": best, "sum": numbers.sum(dtype=np.float64)}


print(json.dumps([measure(name, *sizes) for name, sizes in SIZES.items()]))
