// The layer is an OpenCL loader layer. It keeps a record of the program's kernels and launches, which
// the adapter reads, and runs each of PoCL's work-groups in the plain build or in the debug build.
//
// Every field that the adapter reads is a word. Package layer mirrors these structures.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "group.h"

#define EXPORTED __attribute__((visibility("default")))

enum { layout_version = 2 };

enum origin { from_source, from_binary, from_link };

// A line of Python, or else an address to return to. It may be neither.
struct place {
    const char *file, *function;
    word line, address;
};

// A program as it was last built. It never changes, as a launch may outlast a rebuild.
struct program {
    struct program *older;
    word origin;
    const char *source, *options, *directory;
    word is_compiled_only;
    word part_count;
    struct program **parts; // its headers, or what was linked
    const char **part_names;
    word built_at; // in nanoseconds since 1970
    struct kernel *kernels;
};

enum mode { run_plain, run_debug, run_debug_in_order };

enum { most_parameters = 1024, longest_path = 4096 };

// What the adapter wants of a kernel.
struct answer {
    word mode;
    word build_id;
    word fixed_size, item_size; // of the area that a group needs
    word has_checks;
    char is_pointer[most_parameters];
    char library[longest_path];
    char symbol[longest_path];
};

struct build {
    struct answer answer;
    group_function function;
    struct ledger *ledger; // if it has checks
};

struct kernel {
    struct program *program;
    const char *name;
    struct kernel *sibling;
    _Atomic word announced, consulted; // the generations at which the adapter last heard of it
    _Atomic word mode;
    struct build *_Atomic build;
};

// The memory that an argument points to. Its start is 0 unless it is shared virtual memory.
struct argument {
    word start, size;
    cl_mem memory;
};

// What the uninitialized check knows of a buffer.
struct contents {
    struct place made;
    atomic_bool is_written; // all of it
    unsigned char flags[];  // for each byte
};

// A buffer, or a part of one that begins at an origin.
struct buffer {
    word size, origin, whole_size;
    bool is_hosts; // its memory is the host's own
    struct contents *contents;
};

struct launch {
    struct launch *newer;
    struct kernel *kernel;
    word dimensions, offset[3], global_size[3], local_size[3];
    word argument_count;
    struct argument *arguments;

    cl_kernel handle;
    cl_event event;
    bool is_accepted, is_started, is_in_order;
    atomic_flag is_taken;
    atomic_bool is_assumed_to_write;
    group_function plain, entry;
};

// A thread that runs work-groups. Its launch is set only while it does.
struct worker {
    struct worker *older;
    word thread;
    struct launch *launch;
    word group[3];
    void **arguments;
    struct context *context;
    void *frame;
    struct build *build; // unless it is plain
    struct header *area;
    struct report *report; // while it is at dap_numba_found

    word area_size;
    struct extent extents[most_parameters];
};

enum question { was_enqueued_on_cpu, was_enqueued_elsewhere, is_about_to_run, failed_to_load };

struct state {
    word version;
    // The adapter changes this when it wants to be asked again. At 0 nothing is asked, and all runs plain.
    _Atomic word generation;
    _Atomic word checks; // those that are on
    char ***environment;
    struct program *programs;
    struct launch *launches; // those not known to have ended, oldest first
    struct worker *workers;
    struct answer answer;
};

EXPORTED extern struct state dap_numba_state;
extern const cl_icd_dispatch *next;
// It guards the lists and tables. No function of OpenCL is called under it: PoCL calls us with its own locks held.
extern pthread_mutex_t lock;

// objects.c
void follow_objects(cl_icd_dispatch *table);
bool describe_launch(struct launch *launch, cl_kernel handle);
const char *keep(char *text);
struct buffer find_buffer(cl_mem handle);
void set_contents(cl_mem handle, struct contents *contents);

// callers.c
struct place find_caller(void);

// contents.c
void follow_contents(cl_icd_dispatch *table);
void follow_contents_of(cl_mem handle, cl_mem_flags flags, size_t size);
struct buffer buffer_of(cl_mem handle);
void assume_arguments_written(struct launch *launch);
void note_device(struct launch *launch, cl_command_queue queue);

// checker.c
struct ledger *open_ledger(const char *library);
void check_group(struct worker *worker, struct launch *launch);
void end_checks(void);

// launches.c
void follow_launches(cl_icd_dispatch *table);
struct launch *start_launch(cl_kernel handle, word *command);

// groups.c
bool is_on_cpu(cl_command_queue queue);
void announce(struct kernel *kernel, cl_command_queue queue);
void consult(struct kernel *kernel);
void run_group(void **arguments, struct context *context, word x, word y, word z, struct launch *launch);

// pocl.c
void hook_pocl(void);
bool make_entries(struct launch *launches, size_t count);
