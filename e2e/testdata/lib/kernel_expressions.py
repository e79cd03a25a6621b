"""Generates OpenCL C expressions, and has a kernel compute them: kernel_expressions.py SEED COUNT [half]

It writes expressions.json. With a COUNT of 0 the kernel has only the variables, for the debugger to stop in `finished`.
"""

import json
import random
import sys

import clhost
import numpy as np
from kernel_builtins import CONSTANTS, builtin_calls
from kernel_slices import ARRAYS, slices
from oracle import show
from vector_cases import ELEMENTS, WIDTHS, cases

random.seed(int(sys.argv[1]))
NAMES = [name for name in ELEMENTS if name != "half" or "half" in sys.argv]
FLOATS = [name for name in NAMES if np.dtype(ELEMENTS[name]).kind == "f"]
INTEGERS = [name for name in NAMES if name not in FLOATS]
SIGNED = {1: "char", 2: "short", 4: "int", 8: "long"}
ROUNDINGS = ["", "_rte", "_rtz", "_rtp", "_rtn"]

# Where gdb or lldb is wrong, and some corners. Each is (element, lanes, text).
FIXED = [
    ("int", 4, "(int4)(1,2,3,4)"),
    ("float", 4, "(float4)(f3,1.0f)"),
    ("int", 4, "i4?i4:i4*10"),
    ("int", 4, "i4<<33"),
    ("int", 1, "i4.x<<33"),
    ("float", 4, "-f4"),
    ("int", 4, "(int4)true"),
    ("int", 4, "(int4)2.7f"),
    ("float", 4, "f4.rgba"),
    ("uchar", 4, "(uchar4)(255,128,0,1)+(uchar)200"),
    ("float", 1, "f3.hi.x"),
    ("long", 2, "(double2)(0.5,NAN)!=(double2)(0.5,NAN)"),
    ("float", 1, "dot(f3,f3)"),
    ("float", 3, "cross(f3,f4.xyz)"),
    ("float", 1, "length((float2)(3,4))"),
    ("int", 1, "vec_step(f3)+vec_step(char8)"),
    ("ulong", 1, "sizeof(f3)+sizeof(bool)+sizeof(unsigned short)+sizeof f4.xyz"),
    ("ulong", 1, "get_global_id(0)+get_local_size(1)"),
    ("int", 1, "-1 < 1u"),
    ("int", 1, "(ptrdiff_t)-1 < 1u"),
    ("ulong", 1, "(uintptr_t)-1 / (size_t)3"),
    ("uint", 1, "(unsigned)'a' - 0x62"),
    ("int", 1, "(bool)0.5 + (unsigned char)300"),
    ("float", 2, "i4.lo > 0 ? 1.5f : 2"),
    ("double", 1, "i4.w ? 1.5 : 2"),
    ("float", 1, "(i4.w ? floats[1000000] : 1) / 2"),
    ("long", 1, "i4.w ? 1L / i4.w : 3"),
    ("int", 4, "i4.w && i4"),
    ("int", 1, "(f4.x, i4.y)"),
    ("float", 4, "(float4)((1, 2))"),
    ("float", 4, "vload4(1, floats)"),
    ("int", 3, "vload3(2, ints + 1)"),
    ("uchar", 16, "vload16(1, bytes)"),
    ("ulong", 1, "sizeof(float[3][2]) + sizeof floats[1000000]"),
    ("float", 1, "fma(16777215.0f, 0x1.000002p-25f, 16777218.0f)"),
    *CONSTANTS,
]


def size(element):
    return np.dtype(ELEMENTS[element]).itemsize


def name(element, lanes):
    return element + (str(lanes) if lanes > 1 else "")


def variable(element, lanes):
    wide = random.choice(WIDTHS)
    selectors = ["s" + "".join(random.choice("0123456789abcdEF"[:wide]) for _ in range(lanes))]
    if wide <= 4 and lanes <= 4:
        selectors.append("".join(random.choices("xyzw"[:wide], k=lanes)))
    if wide == 2 * lanes:
        selectors += ["lo", "hi", "even", "odd"] * 2
    return f"v_{element}{wide}" + ("" if wide == lanes else "." + random.choice(selectors))


def forms(element, lanes, inner):
    """Give the ways to write a value of a type, each as a function."""
    this, is_float, other = name(element, lanes), element in FLOATS, random.choice(NAMES)
    mask, pick = SIGNED[size(element)], random.choice

    def same():
        return inner(element, lanes)

    def either():
        return inner(element, pick([1, lanes]))

    # A 32-bit or 64-bit scalar that overflows is undefined, and those below int are promoted.
    def settled(text):
        return f"({this})({text})" if lanes == 1 else text

    saturation = "" if is_float else "_sat"
    yield lambda: f"convert_{this}{saturation}{pick(ROUNDINGS)}({inner(other, lanes)})"
    yield lambda: f"({this})({inner(other if is_float or other in INTEGERS else element, 1)})"
    yield lambda: settled(f"{same()} {pick('+-*')} {either()}")
    yield lambda: settled(f"{pick('-+' if is_float else '-~')}{same()}")
    yield lambda: settled(f"{inner(mask, lanes)} ? {same()} : {either()}")
    yield lambda: f"{pick(['min', 'max'])}({variable(element, lanes)}, {variable(element, lanes)})"
    yield lambda: f"clamp({variable(element, lanes)}, ({element})3, ({element})90)"
    if lanes > 1:
        first = pick([n for n in (1, *WIDTHS) if lanes - n in (1, *WIDTHS)])
        yield lambda: f"({this})({inner(element, first)}, {inner(element, lanes - first)})"
    if is_float:
        yield lambda: f"{same()} / {either()}"
        return
    yield lambda: settled(f"{same()} {pick('&|^')} {either()}")
    yield lambda: settled(f"{same()} {pick(['<<', '>>'])} {either()}")
    yield lambda: settled(f"{same()} {pick('/%')} (({element})7 | {same()} & ({element})63)")
    yield lambda: f"convert_{this}({inner(pick(INTEGERS), lanes)})"
    if lanes != 3 and size(element) * lanes // size(other) in (1, 2, 4, 8, 16):
        yield lambda: f"as_{this}({variable(other, size(element) * lanes // size(other))})"
    if element == ("int" if lanes == 1 else mask):
        tested = pick([n for n in NAMES if lanes == 1 or size(n) == size(element)])
        yield lambda: f"{inner(tested, lanes)} {pick('< <= == != > >= && ||'.split())} {inner(tested, lanes)}"
        yield lambda: f"!{inner(tested, lanes)}"
        if tested in FLOATS:
            yield lambda: f"isnan({inner(tested, lanes)})"
        if lanes == 1:
            yield lambda: f"{pick(['any', 'all'])}({inner(pick(list(SIGNED.values())), pick(WIDTHS))})"


def expression(element, lanes, depth=2):
    if depth == 0:
        return variable(element, lanes)
    return "(" + random.choice(list(forms(element, lanes, lambda *t: expression(*t, depth - 1))))() + ")"


def expectation(element, lanes, text, stored, ulps=0, scale=0):
    """A value may be off by some units in the last place of itself, or of a scale if that is larger."""
    numbers = stored.view(ELEMENTS[element])[:lanes]
    value = ", ".join(map(show, numbers))
    row = {"text": text, "type": name(element, lanes), "value": f"({value})" if lanes > 1 else value}
    if ulps:
        sizes = np.maximum(np.abs(np.nan_to_num(numbers, posinf=0, neginf=0)), numbers.dtype.type(scale))
        row["tolerances"] = [(ulps + 1) * float(np.spacing(size)) for size in sizes]  # one more for the shortest digits
    return row


def main():
    count = int(sys.argv[2])
    types = [(element, lanes) for element in NAMES for lanes in (1, *WIDTHS)] * count
    exact = FIXED + [(*t, expression(*t)) for t in types]
    tests = [(*test, 0, 0) for test in exact] + list(builtin_calls(count, variable)) if count else []
    variables = list(cases(NAMES))
    lines = [
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable" * ("half" in NAMES),
        "#pragma OPENCL FP_CONTRACT OFF",
        "void finished(void) {}",
        "__kernel void compute(__global char *in, __global char *out,",
        ", ".join(f"__global {element} *{array}" for array, (element, _) in ARRAYS.items()) + ") {",
        "float4 f4 = (float4)(1.5f, -2.5f, 3.0f, 0.0f); float3 f3 = (float3)(1, 2, 3); int4 i4 = (int4)(1, -2, 3, 0);",
        *(f"{t} v_{t} = *(__global {t} *)(in + {128 * i});" for i, (t, _, _) in enumerate(variables)),
        *(f"*(__global {name(e, n)} *)(out + {128 * i}) = {text};" for i, (e, n, text, _, _) in enumerate(tests)),
        "finished();\n}",
    ]
    data = np.frombuffer(b"".join(stored.tobytes().ljust(128) for _, _, stored in variables), np.uint8).copy()
    out = np.zeros((len(tests) + 1, 128), np.uint8)
    arguments = [data, out, *(array for _, array in ARRAYS.values())]
    kernel = clhost.build("\n".join(lines), "-w -cl-std=CL3.0").compute
    clhost.run(kernel, (1,), (1,), *arguments)
    expected = [expectation(e, n, text, stored, *bounds) for (e, n, text, *bounds), stored in zip(tests, out)]
    if expected:
        with open("expressions.json", "w") as file:
            json.dump(expected + list(slices()), file)


main()
