"""A kernel for the doctor to stop in, on the first CPU device."""

import numpy as np
import pyopencl as cl

SOURCE = """
__kernel void twice(__global int *out, int given)
{
    int answer = 2 * given;
    out[0] = answer; // the answer is 42 here
}
"""

devices = [device for runtime in cl.get_platforms() for device in runtime.get_devices()]
context = cl.Context([next(device for device in devices if device.type & cl.device_type.CPU)])
out = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, 4)
cl.Program(context, SOURCE).build().twice(cl.CommandQueue(context), (1,), None, out, np.int32(21)).wait()
