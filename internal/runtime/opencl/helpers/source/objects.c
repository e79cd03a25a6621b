// The record of programs, kernels and buffers. A record lasts until its handle is given out again.

#include "layer.h"

#include <search.h>
#include <time.h>
#include <unistd.h>

struct record {
    word start, size; // a handle has the size 1
    union {
        struct {
            struct buffer buffer;
            cl_mem parent;
        };
        struct program *program;
        struct {
            struct kernel *kernel;
            word argument_count;
            struct argument *arguments;
        };
    };
};

static void *programs, *kernels, *buffers, *shared_memory, *texts;

// Records that overlap are the same.
static int compare_records(const void *left, const void *right) {
    const struct record *a = left, *b = right;
    return a->start + a->size <= b->start ? -1 : b->start + b->size <= a->start;
}

static struct record *find(void **table, const void *handle) {
    struct record **found = tfind(&(struct record){.start = (word)handle, .size = 1}, table, compare_records);
    return found ? *found : NULL;
}

static struct record *add(void **table, const void *start, word size) {
    struct record *record = calloc(1, sizeof *record);
    *record = (struct record){.start = (word)start, .size = size};
    for (struct record *old; (old = *(struct record **)tsearch(record, table, compare_records)) != record;) {
        tdelete(old, table, compare_records);
        if (table == &kernels) free(old->arguments);
        free(old);
    }
    return record;
}

// keep takes over a text. Equal ones are kept once, as some hosts build the same program again and again.
const char *keep(char *text) {
    if (!text) return "";
    char *kept = *(char **)tsearch(text, &texts, (int (*)(const void *, const void *))strcmp);
    if (kept != text) free(text);
    return kept;
}

// Programs

static struct program *program_of(cl_program handle) {
    static struct program unknown = {.origin = from_binary};
    struct record *record = find(&programs, handle);
    return record ? record->program : &unknown;
}

static struct program *add_program(cl_program handle, struct program contents) {
    struct program *program = malloc(sizeof *program);
    *program = contents;
    program->kernels = NULL;
    program->older = dap_numba_state.programs;
    dap_numba_state.programs = program;
    add(&programs, handle, 1)->program = program;
    return program;
}

static cl_program create_from_source(cl_context context, cl_uint count, const char **parts, const size_t *lengths, cl_int *status) {
    cl_program handle = next->clCreateProgramWithSource(context, count, parts, lengths, status);
    size_t size = 0;
    if (!handle) return handle;
    next->clGetProgramInfo(handle, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *source = calloc(size + 1, 1);
    next->clGetProgramInfo(handle, CL_PROGRAM_SOURCE, size, source, NULL);
    pthread_mutex_lock(&lock);
    add_program(handle, (struct program){.origin = from_source, .source = keep(source)});
    pthread_mutex_unlock(&lock);
    return handle;
}

static cl_program note_binary(cl_program handle) {
    pthread_mutex_lock(&lock);
    if (handle) add_program(handle, (struct program){.origin = from_binary});
    pthread_mutex_unlock(&lock);
    return handle;
}

static cl_program create_from_binary(cl_context context, cl_uint count, const cl_device_id *devices, const size_t *lengths,
                                     const unsigned char **binaries, cl_int *statuses, cl_int *status) {
    return note_binary(next->clCreateProgramWithBinary(context, count, devices, lengths, binaries, statuses, status));
}

static cl_program create_from_il(cl_context context, const void *il, size_t length, cl_int *status) {
    return note_binary(next->clCreateProgramWithIL(context, il, length, status));
}

enum step { build_step, compile_step, link_step };

static void note_step(cl_program handle, enum step step, const char *options, cl_uint count, const cl_program *parts, const char **names) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    hook_pocl();
    pthread_mutex_lock(&lock);
    struct program linked = {.origin = from_link};
    struct program *program = add_program(handle, step == link_step ? linked : *program_of(handle));
    program->options = keep(options ? strdup(options) : NULL);
    program->directory = keep(getcwd(NULL, 0));
    program->built_at = (word)now.tv_sec * 1000000000 + (word)now.tv_nsec;
    program->is_compiled_only = step == compile_step;
    program->part_count = parts ? count : 0;
    program->parts = calloc(program->part_count, sizeof *program->parts);
    program->part_names = calloc(program->part_count, sizeof *program->part_names);
    for (word i = 0; parts && i < count; i++) {
        program->parts[i] = program_of(parts[i]);
        program->part_names[i] = keep(names && names[i] ? strdup(names[i]) : NULL);
    }
    pthread_mutex_unlock(&lock);
}

typedef void (*notifier)(cl_program, void *);

// A build is noted first, since its callback may create the kernels.
static cl_int build(cl_program handle, cl_uint count, const cl_device_id *devices, const char *options, notifier notify, void *data) {
    note_step(handle, build_step, options, 0, NULL, NULL);
    return next->clBuildProgram(handle, count, devices, options, notify, data);
}

static cl_int compile(cl_program handle, cl_uint count, const cl_device_id *devices, const char *options, cl_uint header_count,
                      const cl_program *headers, const char **names, notifier notify, void *data) {
    note_step(handle, compile_step, options, header_count, headers, names);
    return next->clCompileProgram(handle, count, devices, options, header_count, headers, names, notify, data);
}

static cl_program link_programs(cl_context context, cl_uint count, const cl_device_id *devices, const char *options, cl_uint input_count,
                                const cl_program *inputs, notifier notify, void *data, cl_int *status) {
    cl_program handle = next->clLinkProgram(context, count, devices, options, input_count, inputs, notify, data, status);
    if (handle) note_step(handle, link_step, options, input_count, inputs, NULL);
    return handle;
}

// Kernels

static struct kernel *kernel_named(struct program *program, const char *name) {
    struct kernel *kernel = program->kernels;
    while (kernel && kernel->name != name) kernel = kernel->sibling;
    if (kernel) return kernel;
    kernel = calloc(1, sizeof *kernel);
    kernel->program = program;
    kernel->name = name;
    kernel->sibling = program->kernels;
    return program->kernels = kernel;
}

static cl_kernel note_kernel(cl_kernel handle, cl_kernel original) {
    cl_program program = NULL;
    cl_uint count = 0;
    size_t size = 0;
    if (!handle) return handle;
    next->clGetKernelInfo(handle, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
    next->clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    next->clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size);
    char *name = calloc(size + 1, 1);
    next->clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, size, name, NULL);

    pthread_mutex_lock(&lock);
    struct record *record = add(&kernels, handle, 1), *cloned = find(&kernels, original);
    record->kernel = kernel_named(program_of(program), keep(name));
    record->argument_count = count;
    record->arguments = calloc(count, sizeof *record->arguments);
    if (cloned) memcpy(record->arguments, cloned->arguments, count * sizeof *record->arguments);
    pthread_mutex_unlock(&lock);
    return handle;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status) {
    return note_kernel(next->clCreateKernel(program, name, status), NULL);
}

static cl_kernel clone_kernel(cl_kernel original, cl_int *status) { return note_kernel(next->clCloneKernel(original, status), original); }

static cl_int create_kernels(cl_program program, cl_uint room, cl_kernel *handles, cl_uint *count_out) {
    cl_uint count = 0;
    cl_int status = next->clCreateKernelsInProgram(program, room, handles, count_out ? count_out : &count);
    if (status != CL_SUCCESS || !handles) return status;
    for (cl_uint i = 0; i < (count_out ? *count_out : count); i++) note_kernel(handles[i], NULL);
    return status;
}

static void note_argument(cl_kernel handle, cl_uint index, struct argument argument) {
    struct record *record = find(&kernels, handle);
    if (record && index < record->argument_count) record->arguments[index] = argument;
}

// A number or an image may pass for a buffer here. Whoever reads the record knows which parameters are pointers.
static cl_int set_argument(cl_kernel handle, cl_uint index, size_t size, const void *value) {
    cl_int status = next->clSetKernelArg(handle, index, size, value);
    cl_mem memory = NULL;
    if (status != CL_SUCCESS) return status;
    if (value && size == sizeof memory) memcpy(&memory, value, size);
    pthread_mutex_lock(&lock);
    struct record *buffer = find(&buffers, memory);
    note_argument(handle, index, (struct argument){.size = !value ? size : buffer ? buffer->buffer.size : 0, .memory = memory});
    pthread_mutex_unlock(&lock);
    return status;
}

static cl_int set_shared_argument(cl_kernel handle, cl_uint index, const void *pointer) {
    cl_int status = next->clSetKernelArgSVMPointer(handle, index, pointer);
    if (status != CL_SUCCESS) return status;
    pthread_mutex_lock(&lock);
    struct record *block = find(&shared_memory, pointer);
    note_argument(handle, index, block ? (struct argument){block->start, block->size, NULL} : (struct argument){0});
    pthread_mutex_unlock(&lock);
    return status;
}

// describe_launch copies a kernel's arguments as they are now. The lock must be held.
bool describe_launch(struct launch *launch, cl_kernel handle) {
    struct record *record = find(&kernels, handle);
    if (!record) return false;
    size_t size = record->argument_count * sizeof *record->arguments;
    launch->handle = handle;
    launch->kernel = record->kernel;
    launch->argument_count = record->argument_count;
    launch->arguments = memcpy(realloc(launch->arguments, size + 1), record->arguments, size);
    return true;
}

// Memory

static cl_mem note_buffer(cl_mem handle, cl_mem_flags flags, size_t size) {
    if (!handle) return handle;
    pthread_mutex_lock(&lock);
    add(&buffers, handle, 1)->buffer = (struct buffer){.size = size, .whole_size = size, .is_hosts = flags & CL_MEM_USE_HOST_PTR};
    pthread_mutex_unlock(&lock);
    follow_contents_of(handle, flags, size);
    return handle;
}

// find_buffer gives zeros for what is not one.
struct buffer find_buffer(cl_mem handle) {
    pthread_mutex_lock(&lock);
    struct record *record = find(&buffers, handle);
    struct record *whole = record && record->parent ? find(&buffers, record->parent) : record;
    struct buffer buffer = whole ? whole->buffer : (struct buffer){0};
    if (record) {
        buffer.size = record->buffer.size;
        buffer.origin = record->buffer.origin;
    }
    pthread_mutex_unlock(&lock);
    // A released part may name a parent whose handle has been given out again.
    if (buffer.origin + buffer.size > buffer.whole_size) buffer.contents = NULL;
    return buffer;
}

void set_contents(cl_mem handle, struct contents *contents) {
    pthread_mutex_lock(&lock);
    struct record *record = find(&buffers, handle);
    if (record) record->buffer.contents = contents;
    pthread_mutex_unlock(&lock);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status) {
    return note_buffer(next->clCreateBuffer(context, flags, size, host, status), flags, size);
}

static cl_mem create_buffer_with(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, size_t size, void *host, cl_int *status) {
    return note_buffer(next->clCreateBufferWithProperties(context, properties, flags, size, host, status), flags, size);
}

static cl_mem create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type kind, const void *region, cl_int *status) {
    cl_mem handle = next->clCreateSubBuffer(parent, flags, kind, region, status);
    if (!handle) return handle;
    const cl_buffer_region *part = region;
    pthread_mutex_lock(&lock);
    struct record *record = add(&buffers, handle, 1);
    record->buffer = (struct buffer){.size = part->size, .origin = part->origin};
    record->parent = parent;
    pthread_mutex_unlock(&lock);
    return handle;
}

static void *allocate_shared(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
    void *start = next->clSVMAlloc(context, flags, size, alignment);
    pthread_mutex_lock(&lock);
    if (start && size) add(&shared_memory, start, size);
    pthread_mutex_unlock(&lock);
    return start;
}

// Its addresses may next be an ordinary array's, which some devices also take as shared memory.
static void forget_shared(void *start) {
    pthread_mutex_lock(&lock);
    struct record *block = find(&shared_memory, start);
    if (block) tdelete(block, &shared_memory, compare_records);
    free(block);
    pthread_mutex_unlock(&lock);
}

static void free_shared(cl_context context, void *start) {
    forget_shared(start);
    next->clSVMFree(context, start);
}

static cl_int enqueue_free_shared(cl_command_queue queue, cl_uint count, void **starts, void (*release)(cl_command_queue, cl_uint, void **, void *),
                                  void *data, cl_uint wait_count, const cl_event *waits, cl_event *event) {
    for (cl_uint i = 0; starts && i < count; i++) forget_shared(starts[i]);
    return next->clEnqueueSVMFree(queue, count, starts, release, data, wait_count, waits, event);
}

void follow_objects(cl_icd_dispatch *table) {
    table->clCreateProgramWithSource = create_from_source;
    table->clCreateProgramWithBinary = create_from_binary;
    table->clCreateProgramWithIL = create_from_il;
    table->clBuildProgram = build;
    table->clCompileProgram = compile;
    table->clLinkProgram = link_programs;
    table->clCreateKernel = create_kernel;
    table->clCreateKernelsInProgram = create_kernels;
    table->clCloneKernel = clone_kernel;
    table->clSetKernelArg = set_argument;
    table->clSetKernelArgSVMPointer = set_shared_argument;
    table->clCreateBuffer = create_buffer;
    table->clCreateBufferWithProperties = create_buffer_with;
    table->clCreateSubBuffer = create_sub_buffer;
    table->clSVMAlloc = allocate_shared;
    table->clSVMFree = free_shared;
    table->clEnqueueSVMFree = enqueue_free_shared;
}
