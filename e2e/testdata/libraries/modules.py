"""Uses the modules of pyopencl that its arguments name."""

import sys

import clhost
import numpy as np
import pyopencl.array as arrays
from digest import digest
from pyopencl import algorithm, clmath, clrandom
from pyopencl.bitonic_sort import BitonicSort
from pyopencl.reduction import ReductionKernel
from pyopencl.scan import GenericScanKernel

numbers = arrays.to_device(clhost.queue, np.random.default_rng(1).integers(-99, 99, 20_000, np.int32))


def array():
    reals = numbers.astype(np.float32)
    yield 3 * reals + reals / 7
    yield clmath.sqrt(abs(reals))
    yield arrays.take(numbers, arrays.arange(clhost.queue, 0, 900, 3, dtype=np.int32))
    yield arrays.if_positive(reals, reals, -reals)


def scan():
    sums = arrays.empty_like(numbers)
    GenericScanKernel(
        clhost.context,
        np.int32,
        "int *numbers, int *sums",
        input_expr="numbers[i]",
        is_segment_start_expr="numbers[i] == 0",
        scan_expr="across_seg_boundary ? b : a + b",
        neutral="0",
        output_statement="sums[i] = item",  # @scan
    )(numbers, sums)
    yield sums
    kept, count, _ = algorithm.copy_if(numbers, "ary[i] > 50")
    yield kept[: int(count.get())]


def sort():
    radix_sort = algorithm.RadixSort(clhost.context, "int *numbers", "numbers[i] + 99", ["numbers"])
    yield radix_sort(numbers, key_bits=8)[0][0]
    yield BitonicSort(clhost.context)(numbers[:4096].copy())[0]


def reduction():
    yield ReductionKernel(
        clhost.context,
        np.int64,
        neutral="0",
        reduce_expr="a + b",
        map_expr="numbers[i] * i",  # @reduction
        arguments="int *numbers",
    )(numbers)
    yield arrays.max(numbers)
    yield arrays.dot(numbers, numbers)


def random():
    for kind in clrandom.PhiloxGenerator, clrandom.ThreefryGenerator:
        generator = kind(clhost.context, seed=7)
        yield generator.uniform(clhost.queue, 5000, np.float32)
        yield generator.normal(clhost.queue, 5000, np.float32)


for name in sys.argv[1:]:
    for result in globals()[name]():
        print(name, digest(result.get()))
