// Each has a line on which v is negative only if some input is.

#define TILE 16

__kernel void product(__global const float *in, __global float *out)
{
    __local float left[TILE][TILE], right[TILE][TILE];
    int size = get_global_size(0), column = get_global_id(0), row = get_global_id(1);
    int x = get_local_id(0), y = get_local_id(1);
    float v = 0;
    for (int start = 0; start < size; start += TILE) {
        left[y][x] = in[row * size + start + x];
        right[y][x] = in[(start + y) * size + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            v += left[y][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[row * size + column] = v; // @product
}

__kernel void stencil(__global const float *in, __global float *out)
{
    int size = get_global_size(0), x = get_global_id(0), y = get_global_id(1);
    float across = in[y * size + max(x - 1, 0)] + in[y * size + min(x + 1, size - 1)];
    float down = in[max(y - 1, 0) * size + x] + in[min(y + 1, size - 1) * size + x];
    float v = (across + down) / 4;
    out[y * size + x] = v; // @stencil
}

__kernel void reduction(__global const float *in, __global float *out)
{
    __local float sums[256];
    int own = get_local_id(0);
    float v = in[get_global_id(0)];
    sums[own] = v; // @reduction
    for (int half_size = 128; half_size > 0; half_size /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < half_size)
            sums[own] += sums[own + half_size];
    }
    if (own == 0)
        out[get_group_id(0)] = sums[0];
}

__kernel void saxpy(__global const float *in, __global float *out)
{
    int i = get_global_id(0);
    float v = 2 * in[i] + out[i];
    out[i] = v; // @saxpy
}
