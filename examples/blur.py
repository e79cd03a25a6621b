"""Runs blur.cl on a row of pixels, and checks it against NumPy."""

from pathlib import Path

import numpy as np
import pyopencl as cl

GROUP = 4


def main() -> None:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    program = cl.Program(context, Path(__file__).with_name("blur.cl").read_text()).build()

    pixels = np.zeros((12, 4), np.float32)  # a float3 takes the room of four floats
    pixels[:, :3] = np.outer(np.arange(12), [3, 30, 300])
    blurred = np.empty_like(pixels)
    source = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=pixels)
    result = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, pixels.nbytes)
    program.blur(queue, (len(pixels),), (GROUP,), source, result, cl.LocalMemory(16 * (GROUP + 2)))
    cl.enqueue_copy(queue, blurred, result)

    padded = np.pad(pixels, ((1, 1), (0, 0)), mode="edge")
    expected = (padded[:-2] + padded[1:-1] + padded[2:]) / 3
    print("Wrong pixels:", np.flatnonzero(~np.isclose(blurred, expected)[:, :3].all(axis=1)))


if __name__ == "__main__":
    main()
