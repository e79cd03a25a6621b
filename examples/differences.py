"""Differences between neighbours, on the OpenCL device. The kernel reads one element too many."""

import numpy as np
import pyopencl as cl

SOURCE = """
__kernel void differences(__global const float *x, __global float *dx)
{
    int i = get_global_id(0);
    dx[i] = x[i + 1] - x[i];
}
"""


def main() -> None:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    x = np.arange(8, dtype=np.float32) ** 2
    dx = np.empty_like(x)
    source = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=x)
    result = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, dx.nbytes)
    cl.Program(context, SOURCE).build().differences(queue, x.shape, None, source, result)
    cl.enqueue_copy(queue, dx, result)
    print("Differences:", dx[:-1])


if __name__ == "__main__":
    main()
