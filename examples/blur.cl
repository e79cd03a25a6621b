/* A 3-point blur of RGB pixels. Each work-group copies its pixels, and one more on either side,
   into local memory. There is a bug in it: see docs/opencl.md. */
__kernel void blur(__global const float3 *in, __global float3 *out, __local float3 *tile)
{
    int x = get_global_id(0);
    int last = get_global_size(0) - 1;
    int slot = get_local_id(0) + 1;
    int width = get_local_size(0);

    tile[slot] = in[x];
    if (slot == 1)
        tile[0] = in[max(x - 1, 0)];
    if (slot == width)
        tile[width + 1] = in[min(slot, last)];
    barrier(CLK_LOCAL_MEM_FENCE);

    float3 sum = tile[slot - 1] + tile[slot] + tile[slot + 1];
    out[x] = sum / 3;
}
