// Which bytes of each buffer have been written. Only a buffer that is made empty, while the check is on, is followed.
//
// A byte counts as written from when the command is enqueued, and for good. So a doubt never leads to a finding.

#include "checks.h"

// Until some buffer is followed, the hooks here do nothing.
static atomic_bool is_following;
// Commands that are recorded in a command buffer do not pass through the layer.
static atomic_bool has_command_buffers;

static void forget(cl_mem handle, void *contents) {
    set_contents(handle, NULL);
    free(contents);
}

void follow_contents_of(cl_mem handle, cl_mem_flags flags, size_t size) {
    if (!is_on(uninitialized) || has_command_buffers || flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) return;
    struct contents *contents = calloc(1, sizeof *contents + size);
    if (!contents || next->clSetMemObjectDestructorCallback(handle, forget, contents)) {
        free(contents);
        return;
    }
    contents->made = find_caller();
    set_contents(handle, contents);
    is_following = true;
}

struct buffer buffer_of(cl_mem handle) {
    struct buffer buffer = find_buffer(handle);
    if (has_command_buffers) buffer.contents = NULL;
    return buffer;
}

static void note_written(cl_mem handle, size_t offset, size_t size) {
    if (!is_following) return;
    struct buffer buffer = buffer_of(handle);
    if (!buffer.contents || buffer.contents->is_written || offset > buffer.size) return;
    if (size > buffer.size - offset) size = buffer.size - offset;
    if (size == buffer.whole_size) {
        buffer.contents->is_written = true;
    } else {
        memset(buffer.contents->flags + buffer.origin + offset, true, size);
    }
}

// assume_arguments_written is for a launch that is not checked.
void assume_arguments_written(struct launch *launch) {
    if (!is_following || atomic_exchange(&launch->is_assumed_to_write, true)) return;
    for (word i = 0; i < launch->argument_count; i++) note_written(launch->arguments[i].memory, 0, SIZE_MAX);
}

// note_device is for every launch. The layer sees no group of one that runs on another kind of device.
void note_device(struct launch *launch, cl_command_queue queue) {
    if (is_following && !is_on_cpu(queue)) assume_arguments_written(launch);
}

static void note_rectangle(cl_mem handle, const size_t *origin, const size_t *region, size_t row_pitch, size_t slice_pitch) {
    if (!is_following || !origin || !region) return;
    size_t size = buffer_of(handle).size;
    if (!row_pitch) row_pitch = region[0];
    if (!slice_pitch) slice_pitch = region[1] * row_pitch;
    if (!region[0] || !region[1] || region[1] > size || region[2] > size / region[1]) return; // the runtime will refuse it
    for (size_t z = origin[2]; z < origin[2] + region[2]; z++) {
        for (size_t y = origin[1]; y < origin[1] + region[1]; y++) note_written(handle, z * slice_pitch + y * row_pitch + origin[0], region[0]);
    }
}

#define EVENT_PARAMETERS cl_uint wait_count, const cl_event *waits, cl_event *event
#define EVENTS wait_count, waits, event

static cl_int write_buffer(cl_command_queue queue, cl_mem to, cl_bool blocks, size_t offset, size_t size, const void *from, EVENT_PARAMETERS) {
    note_written(to, offset, size);
    return next->clEnqueueWriteBuffer(queue, to, blocks, offset, size, from, EVENTS);
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem to, const void *pattern, size_t pattern_size, size_t offset, size_t size, EVENT_PARAMETERS) {
    note_written(to, offset, size);
    return next->clEnqueueFillBuffer(queue, to, pattern, pattern_size, offset, size, EVENTS);
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t offset, size_t size, EVENT_PARAMETERS) {
    note_written(to, offset, size);
    return next->clEnqueueCopyBuffer(queue, from, to, from_offset, offset, size, EVENTS);
}

static void *map_buffer(cl_command_queue queue, cl_mem to, cl_bool blocks, cl_map_flags flags, size_t offset, size_t size, EVENT_PARAMETERS,
                        cl_int *status) {
    if (flags != CL_MAP_READ) note_written(to, offset, size);
    return next->clEnqueueMapBuffer(queue, to, blocks, flags, offset, size, EVENTS, status);
}

static cl_int write_rectangle(cl_command_queue queue, cl_mem to, cl_bool blocks, const size_t *origin, const size_t *from_origin, const size_t *region,
                              size_t row_pitch, size_t slice_pitch, size_t from_row_pitch, size_t from_slice_pitch, const void *from,
                              EVENT_PARAMETERS) {
    note_rectangle(to, origin, region, row_pitch, slice_pitch);
    return next->clEnqueueWriteBufferRect(queue, to, blocks, origin, from_origin, region, row_pitch, slice_pitch, from_row_pitch, from_slice_pitch,
                                          from, EVENTS);
}

static cl_int copy_rectangle(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin, const size_t *origin, const size_t *region,
                             size_t from_row_pitch, size_t from_slice_pitch, size_t row_pitch, size_t slice_pitch, EVENT_PARAMETERS) {
    note_rectangle(to, origin, region, row_pitch, slice_pitch);
    return next->clEnqueueCopyBufferRect(queue, from, to, from_origin, origin, region, from_row_pitch, from_slice_pitch, row_pitch, slice_pitch,
                                         EVENTS);
}

static cl_int copy_image(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *origin, const size_t *region, size_t offset,
                         EVENT_PARAMETERS) {
    note_written(to, offset, SIZE_MAX);
    return next->clEnqueueCopyImageToBuffer(queue, from, to, origin, region, offset, EVENTS);
}

static cl_int run_native(cl_command_queue queue, void (*function)(void *), void *arguments, size_t size, cl_uint count, const cl_mem *buffers,
                         const void **places, EVENT_PARAMETERS) {
    for (cl_uint i = 0; buffers && i < count; i++) note_written(buffers[i], 0, SIZE_MAX);
    return next->clEnqueueNativeKernel(queue, function, arguments, size, count, buffers, places, EVENTS);
}

// An image may be a view of a buffer.
static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format, const cl_image_desc *image, void *host,
                           cl_int *status) {
    if (image) note_written(image->buffer, 0, SIZE_MAX);
    return next->clCreateImage(context, flags, format, image, host, status);
}

static cl_mem create_image_with(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, const cl_image_format *format,
                                const cl_image_desc *image, void *host, cl_int *status) {
    if (image) note_written(image->buffer, 0, SIZE_MAX);
    return next->clCreateImageWithProperties(context, properties, flags, format, image, host, status);
}

static void *find_extension(cl_platform_id platform, const char *name) {
    if (name && !strcmp(name, "clEnqueueCommandBufferKHR")) has_command_buffers = true;
    return next->clGetExtensionFunctionAddressForPlatform(platform, name);
}

void follow_contents(cl_icd_dispatch *table) {
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueFillBuffer = fill_buffer;
    table->clEnqueueCopyBuffer = copy_buffer;
    table->clEnqueueMapBuffer = map_buffer;
    table->clEnqueueWriteBufferRect = write_rectangle;
    table->clEnqueueCopyBufferRect = copy_rectangle;
    table->clEnqueueCopyImageToBuffer = copy_image;
    table->clEnqueueNativeKernel = run_native;
    table->clCreateImage = create_image;
    table->clCreateImageWithProperties = create_image_with;
    table->clGetExtensionFunctionAddressForPlatform = find_extension;
}
