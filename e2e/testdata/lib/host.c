/* Runs KERNEL(in, out) of FILE on 8 work-items in groups of 4: host FILE KERNEL */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>

static char text[65536];

int main(int argc, char **argv)
{
    FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
    cl_platform_id platform;
    cl_device_id device;
    if (!file || !fread(text, 1, sizeof text - 1, file) || clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 2;
    const char *source = text;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 1, &device, NULL, NULL, NULL))
        return 3;
    cl_kernel kernel = clCreateKernel(program, argv[2], NULL);
    int in[8] = {0, 10, 20, 30, 40, 50, 60, 70}, out[8] = {0};
    cl_mem input = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof in, in, NULL);
    cl_mem output = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof out, out, NULL);
    clSetKernelArg(kernel, 0, sizeof input, &input);
    clSetKernelArg(kernel, 1, sizeof output, &output);
    size_t global = 8, local = 4;
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, output, CL_TRUE, 0, sizeof out, out, 0, NULL, NULL);
    for (int i = 0; i < 8; i++) // @after
        printf("%d ", out[i]);
    return 0;
}
