"""Runs the kernels that its arguments name. Each uses something that a debug build could break."""

import sys

import clhost
import numpy as np
import pyopencl as cl
import pyopencl.tools

HELPER_IDS = """
size_t place(void) { return get_group_id(0) * get_local_size(0) + get_local_id(0); }
int mirrored(void) {
    return get_global_size(0) - 1 - get_global_id(0); // @helper_ids
}
__kernel void number(__global int *out) {
    out[place()] = 100 * mirrored() + get_num_groups(0);
}"""

ASYNC_COPY = """
__kernel void reverse(__global int *data) {
    __local int before[8], after[8];
    __global int *own = data + 8 * get_group_id(0);
    event_t fetched = async_work_group_copy(before, own, 8, 0);
    wait_group_events(1, &fetched);
    after[get_local_id(0)] = 3 * before[7 - get_local_id(0)]; // @async_copy
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t stored = async_work_group_copy(own, after, 8, 0);
    wait_group_events(1, &stored);
}"""

SUB_GROUPS = """
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
__kernel void share(__global int *data) {
    int own = data[get_global_id(0)];
    int total = sub_group_reduce_add(own);
    data[get_global_id(0)] = 100 * total + get_sub_group_local_id(); // @sub_groups
}"""

MATCHED_STRUCT = """
__kernel void age(__global particle *all) {
    __global particle *own = all + get_global_id(0);
    own->mass += own->kind * own->steps; // @matched_struct
}"""

# The kernel leaves its own copy alone: in a plain run, PoCL would let the whole group see a change.
STRUCT_BY_VALUE = """
typedef struct { int base; float weights[3]; } recipe;
float weigh(recipe r, int i) {
    r.base += i;
    return r.base * r.weights[i % 3];
}
__kernel void cook(recipe r, __global float *out) {
    int i = get_global_id(0);
    out[i] = weigh(r, i) + r.base; // @struct_by_value
}"""

CALLEE = """
int cube(int v) {
    return v * v * v + get_local_id(0);
}"""

CALLER = """
#include "cube.h"
__kernel void cubes(__global int *data) {
    data[get_global_id(0)] = cube(data[get_global_id(0)]); // @link
}"""

IMAGES = """
__constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
__kernel void edges(read_only image2d_t photo, sampler_t smooth, write_only image2d_t result) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 right = read_imagef(photo, nearest, at + (int2)(1, 0));
    write_imagef(result, at, right - read_imagef(photo, smooth, convert_float2(at))); // @images
}"""

STATEMENTS = r"""
typedef struct { float4 at; int tags[5]; } big;
typedef union { uint whole; uchar4 bytes; } pun;
__constant short steps[2][3] = { { 1, 2, 3 }, { 4, 5, 6 } };

static inline big made(int n) {
    big b = { (float4)(n), { n, 2 } };
    return b;
}
__attribute__((overloadable)) int size_of(float3 v) { return v.z; }
__attribute__((overloadable)) int size_of(char c) { return c; }
__attribute__((noinline)) void bump(int *n, bool twice) { *n += 1 + twice; }
__kernel void inner(__global int *data) { atomic_inc(data + 23); }

__attribute__((reqd_work_group_size(2, 2, 2)))
__kernel void statements(__global int *restrict data) {
    __local int seen[2][2][2];
    __local int total;
    __constant char *word = "a@b, %1 é";
    int x = get_local_id(0), y = get_local_id(1), z = get_local_id(2), own = 4 * z + 2 * y + x;
    int wide[40] = { 7 };
    pun p = { .whole = 0x01020304u * own };
    if (own == 0)
        total = 0;
    seen[z][y][x] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&total, seen[1][0][1] + own);
    switch (own % 4) {
    case 0:
        bump(&wide[3], true);
    case 1:
        wide[own] += steps[z][x];
        break;
    default:
        goto skipped;
    }
    do {
        big b = made(own);
        wide[1] += b.tags[1] + b.at.w;
    } while (wide[1] < 9);
skipped:
    #pragma unroll
    for (int i = 0; i < 8; i++)
        wide[39] = i ? wide[39] + wide[i] : word[own]; // @statements
    barrier(CLK_LOCAL_MEM_FENCE);
    data[8 * get_group_id(2) + own] = wide[39] + total + p.bytes.y + size_of((float3)own) + size_of('a');
    inner(data);
    if (own == 5 && get_group_id(2) == 0)
        printf("%s %d %v2hlf\n", "printed", wide[39], (float2)(own, 0.5f));
}"""


def on_numbers(kernel):
    data = np.arange(24, dtype=np.int32)
    clhost.run(kernel, data.shape, (8,), data)
    return data


def helper_ids():
    return on_numbers(clhost.build(HELPER_IDS).number)


def async_copy():
    return on_numbers(clhost.build(ASYNC_COPY).reverse)


def sub_groups():
    return on_numbers(clhost.build(SUB_GROUPS, "-cl-std=CL3.0").share)


def matched_struct():
    wanted = np.dtype([("kind", "i1"), ("mass", "f4"), ("steps", "i2")])
    dtype, declaration = cl.tools.match_dtype_to_c_struct(clhost.queue.device, "particle", wanted)
    particles = np.array([(i, i / 2, 10 - i) for i in range(6)], dtype)
    clhost.run(clhost.build(declaration + MATCHED_STRUCT).age, (6,), (2,), particles)
    return particles


def struct_by_value():
    recipe = np.array((5, (0.5, 2, -1)), [("base", "i4"), ("weights", "f4", 3)])[()]
    out = np.zeros(8, np.float32)
    clhost.run(clhost.build(STRUCT_BY_VALUE).cook, (8,), (4,), recipe, out)
    return out


def link():
    headers = [("cube.h", cl.Program(clhost.context, "int cube(int v);"))]
    units = [cl.Program(clhost.context, source).compile(headers=headers) for source in (CALLER, CALLEE)]
    return on_numbers(cl.link_program(clhost.context, units).cubes)


def images():
    pixels = np.arange(48, dtype=np.float32).reshape(3, 4, 4) ** 2
    photo, result = (cl.image_from_array(clhost.context, pixels, 4, mode) for mode in "rw")
    smooth = cl.Sampler(clhost.context, False, cl.addressing_mode.CLAMP_TO_EDGE, cl.filter_mode.LINEAR)
    clhost.run(clhost.build(IMAGES).edges, (4, 3), (2, 1), photo, smooth, result)
    cl.enqueue_copy(clhost.queue, pixels, result, origin=(0, 0), region=(4, 3))
    return pixels


def statements():
    data = np.zeros(24, np.int32)
    clhost.run(clhost.build(STATEMENTS).statements, (2, 2, 4), (2, 2, 2), data)
    return data


for name in sys.argv[1:]:
    print(name, globals()[name]().tolist())
