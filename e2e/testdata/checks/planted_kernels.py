"""Prints kernels for kernels.py, each with one planted fault or none.

Usage: planted_kernels.py FIRST_SEED COUNT
"""

import random
import sys

HELPERS = """
void put(__global float *to, int at, float value) { to[at] = value; }
float total_of(__local float *values) { return values[0] + values[1] + values[2] + values[3]; }
"""
START = """    int g = get_global_id(0), l = get_local_id(0);
    __local float tile[4], spare[4];
    float own[4] = {1, 2, 3, 4}, x = given[g], late[2];
    tile[l] = x;"""
BARRIER = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"

# A barrier comes between any two.
# {own} is one-to-one in g, {mate} is one-to-one in l, and {row} is the statement's own.
CORRECT = [
    "out[{row} + {own}] = x * given[{any}];",
    "put(out + {row}, {own}, total_of(tile));",
    "tile[{mate}] = own[{mate}];",
    "x += tile[{mate}] + tile[0];",
    "if (l < 2) tile[l] += tile[l + 2];",
    "atomic_add(counts + {step}, {any});",
    "vstore2(vload2({any}, given) + x, {own}, out + 40);",
    "for (int i = 0; i < {step}; i++) {{ x += tile[{mate}]; {barrier} tile[l] = x; {barrier} }}",
    "if (get_group_id(0) == 1) {{ {barrier} x += tile[{mate}]; }}",
    "spare[l] = x; {barrier} out[{row} + g] = spare[{mate}] + 1;",
    "late[l % 2] = x; out[{row} + g] = late[l % 2] * 2;",
]
FAULTY = [
    "tile[l] = x + 1; x += tile[(l + {step}) % 4];",
    "out[{row} + g / 2 / {step}] += 1;",
    "out[{row} + {mate}] = g + 100;",
    "counts[{step} + 8] += 1;",
    "if (l == {step}) tile[0] = -1; else x += total_of(tile);",
    "out[{own} + 56 + {step}] = x;",
    "x += given[{own} - {step}];",
    "x += vload4({own}, given + 32 + {step}).w;",
    "atomic_inc(counts + 56 + {step} + {own});",
    "x += tile[{mate} + {step}];",
    "float never[2]; never[0] = 1; out[{row} + g] = never[l % 2] + x;",
    "float sum; if (l > {step}) sum = 1; out[{row} + g] = sum * x;",
    "if (l != {step}) unwritten[l] = x; {barrier} out[{row} + g] = unwritten[{mate}] + 1;",
    "if (l < {step}) {barrier}",
    "if (g >= 4 + {step}) {barrier}",
]


def generate(seed):
    choose = random.Random(seed)
    statements = choose.sample(CORRECT, 4)
    if seed % 3 > 0:
        statements.insert(choose.randrange(5), choose.choice(FAULTY))
    lines = [f"kernel void seed_{seed}(__global float *given, __global int *counts, __global float *out) {{", START]
    lines.append("    __local float unwritten[4];")
    for i, statement in enumerate(statements):
        fields = {
            "own": choose.choice(["g", "(7 - g)", "(3 * g % 8)"]),
            "mate": choose.choice(["(3 - l)", "(l ^ 1)", "((l + 1) % 4)"]),
            "any": choose.choice(["g", "0", "g / 2"]),
        }
        lines += [
            "    " + BARRIER,
            "    " + statement.format(row=8 * i, step=choose.randint(1, 2), barrier=BARRIER, **fields),
        ]
    return "\n".join([*lines, "}", ""])


first, count = int(sys.argv[1]), int(sys.argv[2])
print(HELPERS + "".join(generate(seed) for seed in range(first, first + count)))
