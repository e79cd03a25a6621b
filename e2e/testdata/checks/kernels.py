"""Launches each kernel of a file once, as two groups of four, and prints what it leaves.

Usage: kernels.py FILE. A parameter's name picks its argument.
"""

import re
import sys

import clhost
import numpy as np
import pyopencl as cl

COUNT = 64


def part_of(whole):
    return whole.get_sub_region(128, 4 * 8)


def half_written():
    buffer = cl.Buffer(clhost.context, cl.mem_flags.READ_WRITE, 4 * COUNT)
    cl.enqueue_copy(clhost.queue, buffer, np.ones(COUNT // 2, np.float32))
    return buffer


def filled():
    buffer = cl.Buffer(clhost.context, cl.mem_flags.READ_WRITE, 4 * COUNT)
    cl.enqueue_fill_buffer(clhost.queue, buffer, np.float32(2), 0, 4 * COUNT)
    return buffer


def mapped():
    buffer = cl.Buffer(clhost.context, cl.mem_flags.READ_WRITE, 4 * COUNT)
    view, _ = cl.enqueue_map_buffer(clhost.queue, buffer, cl.map_flags.WRITE, 0, COUNT, np.float32)
    view[:] = 3
    view.base.release(clhost.queue)
    return buffer


ARGUMENTS = {
    "given": lambda: clhost.buffer(np.arange(COUNT, dtype=np.float32)),
    "counts": lambda: clhost.buffer(np.zeros(COUNT, np.int32)),
    "out": lambda: clhost.buffer(np.zeros(COUNT, np.float32)),
    "part": lambda: part_of(ARGUMENTS["given"]()),
    "fresh": lambda: cl.Buffer(clhost.context, cl.mem_flags.READ_WRITE, 4 * COUNT),
    "half_written": half_written,
    "filled": filled,
    "mapped": mapped,
    "scratch": lambda: cl.LocalMemory(4 * 4),
}

text = clhost.read(sys.argv[1])
program = clhost.build(text)
for name, parameters in re.findall(r"kernel void (\w+)\((.*)\)", text):
    arguments = {parameter: ARGUMENTS[parameter]() for parameter in re.findall(r"(\w+)(?:,|$)", parameters)}
    cl.Kernel(program, name)(clhost.queue, (8,), (4,), *arguments.values())
    result = np.empty(COUNT, np.float32)
    cl.enqueue_copy(clhost.queue, result, arguments["out"])
    print(name, result.tolist())
