// Each faulty line ends with its finding.

typedef struct {
    float4 position;
    float history[3];
    float mass;
} body;

__constant float weights[3] = {1, 2, 3};

void put(__global float *to, int at, float value) {
    to[at] = value; // bounds: work-item (7, 0, 0) writes out[64], but out has 64 elements
}

kernel void outside(__global float *given, __global float *part, __local float *scratch, __global int *counts, __global float *out) {
    int g = get_global_id(0), l = get_local_id(0);
    __local float tile[2][4];
    float own[3] = {0}, sum = 0;
    put(out, g + 57, 1);
    sum += given[g - 1]; // bounds: work-item (0, 0, 0) reads given[-1], but given has 64 elements
    sum += part[-g]; // bounds: work-item (1, 0, 0) reads part[-1], but part has 8 elements
    scratch[l + 1] = 0; // bounds: work-item (3, 0, 0) writes scratch[4], but scratch has 4 elements
    tile[0][l + 1] = 0; // bounds: work-item (3, 0, 0) has the index 4 for an array of 4, and so writes tile[1][0]
    own[l] = 1; // bounds: work-item (3, 0, 0) writes own[3], but own has 3 elements
    sum += weights[l]; // bounds: work-item (3, 0, 0) reads weights[3], but weights has 3 elements
    sum += vload4(g, given + 34).x; // bounds: work-item (7, 0, 0) reads 4 elements from given[62], but given has 64 elements
    vstore_half(sum, g, (__global half *)(part + 5)); // bounds: work-item (6, 0, 0) writes part[8], but part has 8 elements
    atomic_inc(counts + 60 + g); // bounds: work-item (4, 0, 0) atomically writes counts[64], but counts has 64 elements
}

kernel void bodies(__global body *given, __global float *out) {
    int g = get_global_id(0);
    __local float tile[4];
    body next = given[g + 1]; // bounds: work-item (7, 0, 0) reads given[8], but given has 8 elements
    out[g] = given[0].history[g % 4]; // bounds: work-item (3, 0, 0) has the index 3 for an array of 3, and so reads given[0].mass
    event_t copied = async_work_group_copy(tile, out + 61, 4, 0); // bounds: work-item (0, 0, 0) reads out[64], but out has 64 elements
    wait_group_events(1, &copied);
}

kernel void racing(__global float4 *given, __global int *counts, __global float *out) {
    int g = get_global_id(0), l = get_local_id(0);
    __local float tile[4];
    tile[l] = g;
    out[g] = tile[l / 2]; // race: work-item (1, 0, 0) reads tile[0], which work-item (0, 0, 0) wrote
    barrier(CLK_LOCAL_MEM_FENCE);
    out[8 + g] = out[g ^ 1]; // race: work-item (0, 0, 0) reads out[1], which work-item (1, 0, 0) wrote before a barrier that lacks CLK_GLOBAL_MEM_FENCE
    given[l].y = g; // race: work-item (4, 0, 0) writes given[0].y, which work-item (0, 0, 0) of another group wrote
    if (g == 2)
        counts[0] = 9;
    if (g > 2)
        atomic_inc(counts); // race: work-item (3, 0, 0) atomically writes counts[0], which work-item (2, 0, 0) wrote
}

float twice(float x) { return 2 * x; }

kernel void unset(__global float *fresh, __global float *half_written, __local float *scratch, __global float *out) {
    int g = get_global_id(0), l = get_local_id(0), at;
    float sum, own[4];
    float4 pair;
    sum += g; // uninitialized: work-item (0, 0, 0) updates sum, which was never set
    own[0] = own[1] = pair.x = 1;
    out[g] = twice(own[l]); // uninitialized: work-item (2, 0, 0) writes out[2] with a value from own[2], which was never set
    out[8 + g] = pair.x + pair.y; // uninitialized: work-item (0, 0, 0) writes out[8] with a value from pair, which was never set
    fresh[g] += 1; // uninitialized: work-item (0, 0, 0) updates fresh[0], which was never set
    out[16 + g] = sqrt(half_written[8 * g]); // uninitialized: work-item (4, 0, 0) writes out[20] with a value from half_written[32], which was never set
    if (scratch[l] > 0) // uninitialized: work-item (0, 0, 0) branches on a value from scratch[0], which was never set
        out[24 + g] = 1;
    if (g > 3)
        at = 0;
    out[32 + g] = half_written[at & 1]; // uninitialized: work-item (0, 0, 0) makes an address from at, which was never set
}

kernel void early_return(__global float *out) {
    if (get_global_id(0) == 5)
        return;
    barrier(CLK_LOCAL_MEM_FENCE); // barrier: ~barrier that work-item \(5, 0, 0\) does not come to$
    out[get_global_id(0)] = 1;
}

kernel void first_stays_away(__global float *out) {
    if (get_local_id(0) > 0)
        barrier(CLK_LOCAL_MEM_FENCE); // barrier: ~barrier that work-item \(0, 0, 0\) does not come to$
    out[get_global_id(0)] = 1;
}

kernel void uneven_loop(__global float *out) {
    for (int i = get_local_id(0); i < 6; i += 4) {
        out[8 * get_group_id(0) + i] = i;
        barrier(CLK_LOCAL_MEM_FENCE); // barrier: ~barrier that work-item \([23], 0, 0\) does not come to$
    }
}

kernel void sums(__global float *given, __global float *out) {
    int g = get_global_id(0);
    float x = given[g];
    out[g] = g * 400000000; // overflow: work-item (6, 0, 0) computes 6 * 400000000, which does not fit in 32 bits
    out[8 + g] = sqrt(5 - x); // nan: work-item (6, 0, 0) makes a NaN from sqrt(-1.0)
    out[16 + g] = 1 / (x - 2); // inf: work-item (2, 0, 0) makes an infinity from 1.0 / 0.0
    out[24 + g] = log((float2)(1, 2.5f - x)).y; // nan: work-item (3, 0, 0) makes a NaN from log(-0.5)
    out[32 + g] = 2 * out[8 + g] + out[16 + g];
}
