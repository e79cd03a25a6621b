// The builder compiles with the program's own PoCL, in a process of its own, so that a crash of the
// compiler costs nothing. Descriptor 3 is a folder for PoCL's cache. Its arguments are PoCL's library, and then steps:
//
//   directory DIR          is where the next steps run
//   header NAME FILE       offers a header to the next compile
//   build FILE OPTIONS     clBuildProgram
//   compile FILE OPTIONS   clCompileProgram
//   link COUNT OPTIONS     clLinkProgram, of the last COUNT results
//   print FILE             writes the last result as LLVM's text
//   finish FILE            makes a library of the kernel in such a text, in PoCL's cache

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <glob.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "start.h"

// The cache's own name may have a space, at which PoCL would split it.
#define CACHE "/proc/self/fd/3"

static void *pocl;
static const cl_icd_dispatch *cl;
static cl_device_id device;
static cl_context context;

// There are fewer of each than there are arguments.
static cl_program *results, *headers;
static const char **header_names;
static cl_uint result_count, header_count;

// What the cache held before the last step that compiled.
static glob_t earlier;

// PoCL 6 loads each library that it makes, and aborts at an undefined symbol. Nothing calls these.
#define STAND_IN(name) \
    __attribute__((visibility("default"))) void dap_numba_##name(void) {}
STAND_IN(area)
STAND_IN(access)
STAND_IN(arrive)
STAND_IN(block)
STAND_IN(branch)
STAND_IN(constant)
STAND_IN(copy)
STAND_IN(depart)
STAND_IN(group_copy)
STAND_IN(mark)
STAND_IN(miscomputed)
STAND_IN(use)
STAND_IN(wait)
STAND_IN(wrong_index)

static _Noreturn void fail(const char *what, const char *detail) {
    fprintf(stderr, "%s: %s\n", what, detail);
    exit(1);
}

static void *symbol(const char *name) {
    void *found = dlsym(pocl, name);
    if (!found) fail("PoCL and its libraries lack a function", name);
    return found;
}

// LLVM's C interface, from the library that PoCL itself uses.
#define LLVM(result, name) ((result(*)())symbol("LLVM" #name))

static void open_device(const char *library) {
    pocl = dlopen(library, RTLD_NOW);
    if (!pocl) fail("PoCL cannot be loaded", dlerror());
    void *(*extension)(const char *) = symbol("clGetExtensionFunctionAddress");
    cl_int (*platforms)(cl_uint, cl_platform_id *, cl_uint *) = extension("clIcdGetPlatformIDsKHR");
    cl_platform_id platform;
    if (!platforms || platforms(1, &platform, NULL)) fail("PoCL has no platform", library);
    cl = *(cl_icd_dispatch **)platform;
    if (cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL)) fail("PoCL has no CPU device", library);
    context = cl->clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
}

static void *read_file(const char *path) {
    void *buffer;
    char *message;
    if (LLVM(int, CreateMemoryBufferWithContentsOfFile)(path, &buffer, &message)) fail(path, message);
    return buffer;
}

static cl_program program_from(const char *path) {
    void *buffer = read_file(path);
    const char *text = LLVM(const char *, GetBufferStart)(buffer);
    return cl->clCreateProgramWithSource(context, 1, &text, NULL, NULL);
}

static void check(cl_program program, cl_int status) {
    if (status == CL_SUCCESS) return;
    size_t size = 0;
    if (program) cl->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (program) cl->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    fail("the build failed", log);
}

static void list_bitcode(glob_t *found) {
    if (glob(CACHE "/*/*/program.bc", 0, NULL, found)) found->gl_pathc = 0;
}

static const char *newest_bitcode(void) {
    glob_t now;
    list_bitcode(&now);
    for (size_t i = 0; i < now.gl_pathc; i++) {
        if (i == earlier.gl_pathc || strcmp(now.gl_pathv[i], earlier.gl_pathv[i])) return now.gl_pathv[i];
    }
    fail("PoCL left no bitcode", "its cache is empty");
}

static void *parse(const char *path) {
    void *module;
    char *message;
    if (LLVM(int, ParseIRInContext)(LLVM(void *, ContextCreate)(), read_file(path), &module, &message)) fail("LLVM cannot read the code", message);
    return module;
}

static void print(const char *path) {
    char *message;
    if (LLVM(int, PrintModuleToFile)(parse(newest_bitcode()), path, &message)) fail(path, message);
}

static cl_program build_placeholder(void) {
    const char *text = "kernel void placeholder(void) {}";
    cl_program program = cl->clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    check(program, cl->clBuildProgram(program, 1, &device, "", NULL, NULL));
    return program;
}

// PoCL would link a binary again, and refuse it. What it finds in its cache, it takes as it is.
static void finish(const char *path) {
    enum { return_status = 2 };
    void *module = parse(path);
    char *message;
    LLVM(int, StripModuleDebugInfo)(module);
    if (LLVM(int, VerifyModule)(module, return_status, &message)) fail("the code is invalid", message);
    glob_t cached;
    list_bitcode(&cached);
    if (cached.gl_pathc == 0) build_placeholder();
    if (LLVM(int, WriteBitcodeToFile)(module, newest_bitcode())) fail("the code cannot be written", path);
    // To know the binary's size, PoCL must compile each kernel, for any size of work-group.
    cl_program program = build_placeholder();
    size_t size;
    check(program, cl->clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
}

static void compile_step(const char *step, const char *operand, const char *options) {
    cl_program program;
    cl_int status;
    list_bitcode(&earlier);
    if (!strcmp(step, "link")) {
        cl_uint count = (cl_uint)atoi(operand);
        result_count -= count;
        program = cl->clLinkProgram(context, 1, &device, options, count, results + result_count, NULL, NULL, &status);
    } else if (!strcmp(step, "compile")) {
        program = program_from(operand);
        status = cl->clCompileProgram(program, 1, &device, options, header_count, header_count ? headers : NULL,
                                      header_count ? header_names : NULL, NULL, NULL);
        header_count = 0;
    } else {
        program = program_from(operand);
        status = cl->clBuildProgram(program, 1, &device, options, NULL, NULL);
    }
    check(program, status);
    results[result_count++] = program;
}

int main(int count, char **words) {
    results = calloc(count, sizeof *results);
    headers = calloc(count, sizeof *headers);
    header_names = calloc(count, sizeof *header_names);
    setenv("POCL_CACHE_DIR", CACHE, true);
    open_device(words[1]);
    for (char **step = words + 2; *step;) {
        if (!strcmp(step[0], "directory")) {
            if (chdir(step[1])) fprintf(stderr, "%s is gone\n", step[1]);
            step += 2;
        } else if (!strcmp(step[0], "print")) {
            print(step[1]);
            step += 2;
        } else if (!strcmp(step[0], "finish")) {
            finish(step[1]);
            step += 2;
        } else if (!strcmp(step[0], "header")) {
            header_names[header_count] = step[1];
            headers[header_count++] = program_from(step[2]);
            step += 3;
        } else {
            compile_step(step[0], step[1], step[2]);
            step += 3;
        }
    }
    _Exit(0); // PoCL's threads need no farewell
}
