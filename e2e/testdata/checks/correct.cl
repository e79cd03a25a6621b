// These come near to each check, and have no fault.

typedef struct {
    char kind; // padding follows
    float2 speed;
    float mass;
} body;

__constant float weights[4] = {1, 2, 3, 4};

body heavier(body one, float by) {
    one.mass += by;
    return one;
}

float8 reversed(float8 v) { return v.s76543210; }

void swap(float *a, float *b) {
    float kept = *a;
    *a = *b;
    *b = kept;
}

kernel void unset_is_only_copied(__global float *fresh, __global float *out) {
    int g = get_global_id(0);
    body one, copies[2];
    one.mass = g;
    copies[1] = heavier(one, weights[g % 4]);
    float known, unknown = 1, whole;
    swap(&known, &unknown);
    float4 partly;
    partly.xz = (float2)(known, 2);
    float4 chosen = (int4)(-1, 0, -1, 0) ? sqrt(partly * 4) : (float4)(5);
    float8 wide;
    wide.s7 = 3;
    fresh[8 + g] = fresh[g];
    out[g] = copies[1].mass + dot(chosen, chosen) + reversed(wide).s0 + fract(1.5f, &whole) + whole;
}

kernel void the_host_has_written(__global float *filled, __global float *mapped, __global float *half_written, __global float *fresh, __global float *out) {
    int g = get_global_id(0);
    vstore3((float3)(g), g, fresh);
    out[g] = filled[63 - g] + mapped[63 - g] + half_written[31 - g] + length(vload3(g, fresh));
}

void add_up(__local float *sums, int l) {
    for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < step)
            sums[l] += sums[l + step];
    }
}

kernel void barriers(__global const float *given, __local float *scratch, __global float *out) {
    int g = get_global_id(0), l = get_local_id(0), group = get_group_id(0);
    __local float tile[4];
    event_t copied = async_work_group_strided_copy(tile, given + group, 4, 8, 0);
    wait_group_events(1, &copied);
    scratch[l] = tile[3 - l];
    add_up(scratch, l);
    out[g] = l == 0 ? scratch[0] : 0;
    if (group == 1) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        out[8 + l] = out[g ^ 1];
    }
}

kernel void sharing(__global float4 *given, __global int *counts, __global float *out) {
    int g = get_global_id(0);
    given[g].w = given[7 - g].x; // other lanes of one vector
    counts[1] = 1;               // one value from all
    out[atomic_inc(counts)] = 1;
    __global uint *total = (__global uint *)out + 63;
    uint seen;
    do {
        seen = *total;
    } while (atomic_cmpxchg(total, seen, as_uint(as_float(seen) + g)) != seen);
    __global float *end = out + 64;
    end[-2 - g] = (uint)g * 4000000000u > 5;
}
