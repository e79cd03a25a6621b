"""Prints, as JSON, the programs that pyopencl generates for this file's kernels, or for its own."""

import json
import sys

import numpy as np
import pyopencl as cl
import pyopencl.array
from pyopencl.elementwise import ElementwiseKernel
from pyopencl.reduction import ReductionKernel
from pyopencl.scan import GenericScanKernel

programs = []


class Recorded(cl.Program):
    def __init__(self, context, source):
        programs.append(source)
        super().__init__(context, source)


BODY = """
    float t = x[i] * 2;
    if (t > 3) {
        t = half_of(t);
    }
    y[i] = t;
"""
PREAMBLE = """
float half_of(float v) {
    return v / 2;
}"""


def through_helper(operation, name):
    return ElementwiseKernel(context, "float *x, float *y", operation, name)


def run_own_kernels():
    shift = ElementwiseKernel(context, "float *x, float *y", BODY, "shift", preamble=PREAMBLE)
    shift(x, y)
    shift(x, y, range=slice(0, 4))
    for step in 1, 2:
        ElementwiseKernel(context, "float *x, float *y", f"y[i] = x[i] + {step};")(x, y)
    through_helper("y[i] -= x[i];", "less")(x, y)
    ReductionKernel(
        context,
        np.float32,
        neutral="0",
        reduce_expr="a+b",  # PCL_REDUCE
        map_expr="x[i] * y[i]",  # PCL_READ_AND_MAP
        arguments="float *x, float *y",
    )(x, y)
    GenericScanKernel(
        context,
        np.float32,
        "float *x, float *y",
        "x[i]",  # INPUT_EXPR
        "a+b",  # SCAN_EXPR
        "0",
        output_statement="y[i] = item;",
    )(x, y)


def run_library_kernels():
    cl.array.sum(x + y)
    cl.array.dot(x, y)
    cl.array.cumsum(x)


context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
x = cl.array.to_device(cl.CommandQueue(context), np.arange(100_000, dtype=np.float32))
y = cl.array.empty_like(x)
cl.Program = Recorded
{"own": run_own_kernels, "library": run_library_kernels}[sys.argv[1]]()
x.queue.finish()
print(json.dumps(programs))
