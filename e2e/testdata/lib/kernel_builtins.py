"""Calls of OpenCL C's built-in functions, and its constants, for kernel_expressions.py."""

import random
import re

from vector_cases import WIDTHS

INTEGERS = {"char": 1, "short": 2, "int": 4, "long": 8}
MASKS = {"float": "int", "double": "long"}

# The specification's bounds, in units in the last place. Zero is for a result that it fixes.
OF_ONE = {
    0: "ceil floor trunc round rint fabs sign logb",
    2: "cbrt log1p rsqrt degrees radians",
    3: "exp exp2 exp10 expm1 log log2 log10 sqrt",
    4: "acos acosh asin asinh cos cosh cospi sin sinh sinpi",
    5: "acospi asinpi atan atanh atanpi tan tanh",
    6: "tanpi",
    16: "erf erfc tgamma lgamma",
}
OF_TWO = {
    0: "copysign fdim fmod nextafter remainder",
    4: "hypot",
    6: "atan2 atan2pi",
    16: "pow powr",
}
APPROXIMATE = "cos exp exp2 exp10 log log2 log10 recip rsqrt sin sqrt tan"
TESTS_OF_ONE = "isnan isinf isfinite isnormal signbit"
TESTS_OF_TWO = "isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered isunordered"
OF_INTEGERS = {
    1: "clz ctz popcount",
    2: "add_sat sub_sat hadd rhadd mul_hi rotate",
    3: "mad_hi mad_sat bitselect",
}
# Nothing tiny: in this vector, PoCL 3.1 and 7.1 give 0.01 for the sine of 1e-5f.
CORNERS = "0, -0.0f, 1, -1, 0.5f, -1.5f, 2, 1000, 20, 1.0001f, 0.9999f, M_PI, 2.5f, INFINITY, -INFINITY, NAN"
# With AVX-512, PoCL 3.1 gets these wrong for a double16 of corners: fmod(1000, 1) is 0.9765625.
BY_LANE = ("fmod(", "remainder(", "pow(", "powr(", "pown(", "rootn(")

MATH = "M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI M_SQRT2 M_SQRT1_2".split()
LIMITS = "DIG MANT_DIG MAX_10_EXP MAX_EXP MIN_10_EXP MIN_EXP".split()
CONSTANTS = [
    (element, 1, constant)
    for element, names in {
        "int": "CHAR_BIT CHAR_MAX CHAR_MIN SCHAR_MAX SCHAR_MIN UCHAR_MAX SHRT_MAX SHRT_MIN USHRT_MAX".split()
        + ["INT_MAX", "INT_MIN", "FLT_RADIX", "CL_VERSION_1_2"]
        + [f"{prefix}_{limit}" for prefix in ("FLT", "DBL") for limit in LIMITS],
        "uint": ["UINT_MAX"],
        "long": ["LONG_MAX", "LONG_MIN"],
        "ulong": ["ULONG_MAX"],
        "float": "FLT_MAX FLT_MIN FLT_EPSILON MAXFLOAT HUGE_VALF".split() + [f"{name}_F" for name in MATH],
        "double": ["DBL_MAX", "DBL_MIN", "DBL_EPSILON", "HUGE_VAL", *MATH],
    }.items()
    for constant in names
]


def named(element, lanes):
    return element + (str(lanes) if lanes > 1 else "")


def by_bound(table):
    return [(function, bound) for bound, functions in table.items() for function in functions.split()]


def corners(element):
    values = CORNERS.split(", ")
    random.shuffle(values)
    return f"({element}16)({', '.join(values)})"


def lane_of(call, lane):
    scalars = re.sub(r"\(double16\)\([^)]*\)", lambda vector: f"({vector[0]}).s{lane:x}", call)
    return scalars.replace("(int16)", "")


def float_calls(element, lanes, argument):
    """Give the element, the text and the bound of a call of each function. The arguments may be anything."""
    for function, ulps in by_bound(OF_ONE):
        yield element, f"{function}({argument()})", ulps
    for function, ulps in by_bound(OF_TWO):
        yield element, f"{function}({argument()}, {argument()})", ulps
    for function in ["fmax", "fmin", "maxmag", "minmag"]:
        yield element, f"{function}({argument()}, {argument()}) + 0", 0  # either zero may win a tie
    # Intel's runtime departs from the specification for a NaN.
    yield element, f"step(fmax({argument()}, -9), fmax({argument()}, -9))", 0
    exponent = f"({named('int', lanes)}){random.choice([-3, -2, 0, 1, 2, 3, 7])}"
    for function, ulps in [("ldexp", 0), ("pown", 16), ("rootn", 16)]:
        yield element, f"{function}({argument()}, {exponent})", ulps
    yield element, f"fma({argument()}, {argument()}, {argument()})", 0
    truth = MASKS[element] if lanes > 1 else "int"
    for function in TESTS_OF_ONE.split():
        yield truth, f"{function}({argument()})", 0
    for function in TESTS_OF_TWO.split():
        yield truth, f"{function}({argument()}, {argument()})", 0


def tame_calls(element, lanes, variable):
    """These have bounds that follow the size of their arguments, which is about 1 here."""

    def x(width=lanes):
        return f"({variable(element, width)} / 256)"

    yield element, lanes, f"mix({x()}, {x()}, ({element})0.3f)", 8, 2
    yield element, lanes, f"smoothstep(({element})-0.5f, ({element})1, {x()})", 8, 2
    yield element, lanes, f"mad({x()}, {x()}, {x()})", 4, 2
    yield "int", lanes, f"ilogb({x()})", 0, 0
    width = min(lanes, 4)
    yield element, 1, f"distance({x(width)}, {x(width)})", 12, 0
    yield element, width, f"normalize({x(width)})", 6, 0
    if element == "float":
        yield element, 1, f"fast_length({x(width)})", 8192, 0
        yield element, 1, f"fast_distance({x(width)}, {x(width)})", 8192, 0
        yield element, width, f"fast_normalize({x(width)})", 8192, 0
        for function in APPROXIMATE.split():
            yield element, lanes, f"{random.choice(['half', 'native'])}_{function}(fabs({x()}))", 8192, 1


def integer_calls(signed, lanes, variable):
    unsigned = "u" + signed
    element = random.choice([signed, unsigned])

    def x():
        return variable(element, lanes)

    for arity, functions in OF_INTEGERS.items():
        for function in functions.split():
            yield element, lanes, f"{function}({', '.join(x() for _ in range(arity))})"
    yield unsigned, lanes, f"abs({x()})"
    yield unsigned, lanes, f"abs_diff(({named(element, lanes)})({x()} >> 1), ({named(element, lanes)})({x()} >> 1))"
    yield element, lanes, f"select({x()}, {x()}, {variable(signed, lanes)})"
    source, picked = random.choices([2, 4, 8, 16], k=2)
    mask = variable(unsigned, picked)
    yield element, picked, f"shuffle({variable(element, source)}, {mask})"
    yield element, picked, f"shuffle2({variable(element, source)}, {variable(element, source)}, {mask})"
    if signed == "int":
        yield element, lanes, f"mul24({x()} >> 18, {x()} >> 18)"
        yield element, lanes, f"mad24({x()} >> 18, {x()} >> 18, {x()} >> 2)"
        yield "float", lanes, f"select({variable('float', lanes)}, {variable('float', lanes)}, {x()})"
    for wide, size in INTEGERS.items():
        if size == 2 * INTEGERS[signed]:
            yield element.replace(signed, wide), lanes, f"upsample({x()}, {variable(unsigned, lanes)})"


def builtin_calls(count, variable):
    """Give (element, lanes, text, ulps, scale) for each. `variable` writes a random value of a type."""
    for element in MASKS:
        for result, text, ulps in float_calls(element, 16, lambda e=element: corners(e)):
            if element == "double" and text.startswith(BY_LANE):
                yield from ((result, 1, lane_of(text, lane), ulps, 0) for lane in range(16))
            else:
                yield result, 16, text, ulps, 0
    for _ in range(max(count // 4, 1)):
        for element in MASKS:
            lanes = random.choice((1, *WIDTHS))

            def argument(element=element, lanes=lanes):
                return f"{variable(element, lanes)} / {random.choice([8, 256])}"

            for result, text, ulps in float_calls(element, lanes, argument):
                yield result, lanes, text, ulps, int(text.startswith("lgamma"))
            yield from tame_calls(element, lanes, variable)
        for signed in INTEGERS:
            for call in integer_calls(signed, random.choice((1, *WIDTHS)), variable):
                yield *call, 0, 0
