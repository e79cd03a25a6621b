"""A small pyopencl host for kernels under test."""

import numpy as np
import pyopencl as cl

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)


def buffer(array):
    return cl.Buffer(context, cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR, hostbuf=array)


def build(source, options=""):
    return cl.Program(context, source).build(options)


def read(path):
    with open(path, encoding="utf-8-sig") as file:
        return file.read()


def run(kernel, size, local_size, *arguments, offset=None):
    """Launch a kernel. Arrays become buffers, and are copied back."""
    passed = [buffer(a) if isinstance(a, np.ndarray) and a.ndim else a for a in arguments]
    kernel(queue, size, local_size, *passed, global_offset=offset)
    for array, device in zip(arguments, passed):
        if device is not array:
            cl.enqueue_copy(queue, array, device)
    queue.finish()
