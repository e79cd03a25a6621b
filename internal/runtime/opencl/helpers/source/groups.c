// Running a work-group, in the build that the adapter wants.

#include "layer.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static __thread __attribute__((tls_model("initial-exec"))) struct worker *own_worker;

// A debug build finds its group's area by this.
EXPORTED struct header *dap_numba_area(void) { return own_worker->area; }

// The adapter has a trap here. It writes its answer in dap_numba_state.
EXPORTED __attribute__((noipa)) void dap_numba_ask(struct kernel *kernel, enum question question, const char *error) {
    __asm__ volatile("" ::: "memory");
}

bool is_on_cpu(cl_command_queue queue) {
    cl_device_id device;
    cl_device_type type;
    if (next->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL)) return false;
    return !next->clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL) && type & CL_DEVICE_TYPE_CPU;
}

void announce(struct kernel *kernel, cl_command_queue queue) {
    word generation = dap_numba_state.generation;
    if (!generation || atomic_exchange(&kernel->announced, generation) == generation) return;
    dap_numba_ask(kernel, is_on_cpu(queue) ? was_enqueued_on_cpu : was_enqueued_elsewhere, NULL);
}

static struct build *load(struct kernel *kernel, const struct answer *answer) {
    Dl_info own;
    // The loader has kept our symbols to itself.
    if (dladdr(dap_numba_area, &own)) dlopen(own.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
    void *library = dlopen(answer->library, RTLD_NOW);
    group_function function = library ? dlsym(library, answer->symbol) : NULL;
    if (!function) {
        dap_numba_ask(kernel, failed_to_load, dlerror());
        return NULL;
    }
    struct ledger *ledger = answer->has_checks ? open_ledger(answer->library) : NULL;
    if (answer->has_checks && !ledger) {
        dap_numba_ask(kernel, failed_to_load, "the file for its findings cannot be mapped");
        return NULL;
    }
    struct build *build = malloc(sizeof *build);
    *build = (struct build){*answer, function, ledger};
    return build;
}

static void ask_for_mode(struct kernel *kernel) {
    static pthread_mutex_t asking = PTHREAD_MUTEX_INITIALIZER;
    struct answer *answer = &dap_numba_state.answer;
    pthread_mutex_lock(&asking);
    word generation = dap_numba_state.generation;
    if (kernel->consulted != generation) {
        answer->mode = run_plain;
        if (generation) dap_numba_ask(kernel, is_about_to_run, NULL);
        struct build *build = kernel->build;
        if (answer->mode != run_plain && (!build || build->answer.build_id != answer->build_id)) build = load(kernel, answer);
        if (build) kernel->build = build; // the one before may still be running
        kernel->mode = build ? answer->mode : run_plain;
        kernel->consulted = generation;
    }
    pthread_mutex_unlock(&asking);
}

void consult(struct kernel *kernel) {
    if (kernel->consulted != dap_numba_state.generation) ask_for_mode(kernel);
}

static struct worker *add_worker(void) {
    struct worker *worker = calloc(1, sizeof *worker);
    worker->thread = (word)syscall(SYS_gettid);
    pthread_mutex_lock(&lock);
    worker->older = dap_numba_state.workers;
    dap_numba_state.workers = worker;
    pthread_mutex_unlock(&lock);
    return own_worker = worker;
}

static bool make_room(struct worker *worker, word size) {
    size += 4096; // for an access that runs over the end of the last variable
    if (size <= worker->area_size) return true;
    struct header *area = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED) return false;
    if (worker->area) munmap(worker->area, worker->area_size);
    area->serial = 0xda9da9ul << 40; // unlike any value that another kernel leaves in the area
    worker->area = area;
    worker->area_size = size;
    return true;
}

static void list_extents(struct worker *worker, const struct launch *launch, const struct build *build) {
    struct header *area = worker->area;
    area->extents = worker->extents;
    area->extent_count = 0;
    for (word i = 0; i < launch->argument_count && i < most_parameters; i++) {
        struct argument argument = launch->arguments[i];
        if (!build->answer.is_pointer[i] || !argument.size || !worker->arguments[i]) continue;
        word start = argument.start ? argument.start : *(word *)worker->arguments[i];
        if (start) area->extents[area->extent_count++] = (struct extent){start, start + argument.size};
    }
}

// prepare_area gives the debug build, or null if there is no memory for it.
static struct build *prepare_area(struct worker *worker, struct launch *launch) {
    struct build *build = launch->kernel->build;
    const struct context *context = worker->context;
    word items = context->local_size[0] * context->local_size[1] * context->local_size[2];
    if (!make_room(worker, build->answer.fixed_size + items * build->answer.item_size)) {
        launch->kernel->mode = run_plain;
        dap_numba_ask(launch->kernel, failed_to_load, "there is no memory for a work-group's variables");
        return NULL;
    }
    struct header *area = worker->area;
    area->position = 0;
    area->serial++;
    area->dimensions = launch->dimensions;
    for (int axis = 0; axis < 3; axis++) {
        area->first_id[axis] = context->offset[axis] + worker->group[axis] * context->local_size[axis];
        area->group[axis] = worker->group[axis];
        area->local_size[axis] = context->local_size[axis];
        area->group_count[axis] = context->group_count[axis];
        area->offset[axis] = context->offset[axis];
        area->global_size[axis] = context->group_count[axis] * context->local_size[axis];
    }
    list_extents(worker, launch, build);
    return build;
}

static __attribute__((noinline)) void run_one(void **arguments, struct context *context, word x, word y, word z, struct launch *launch) {
    struct worker *worker = own_worker ? own_worker : add_worker();
    consult(launch->kernel);
    worker->group[0] = x;
    worker->group[1] = y;
    worker->group[2] = z;
    worker->arguments = arguments;
    worker->context = context;
    worker->frame = __builtin_frame_address(0);
    worker->build = launch->kernel->mode == run_plain ? NULL : prepare_area(worker, launch);
    check_group(worker, launch);
    atomic_signal_fence(memory_order_seq_cst); // the adapter may look at any moment
    worker->launch = launch;
    (worker->build ? worker->build->function : launch->plain)(arguments, context, x, y, z);
    worker->launch = NULL;
}

// In order, the first thread to come runs every group, and the others have nothing to do.
static __attribute__((noinline)) void run_in_order(void **arguments, struct context *context, struct launch *launch) {
    if (atomic_flag_test_and_set(&launch->is_taken)) return;
    for (word z = 0; z < context->group_count[2]; z++) {
        for (word y = 0; y < context->group_count[1]; y++) {
            for (word x = 0; x < context->group_count[0]; x++) run_one(arguments, context, x, y, z, launch);
        }
    }
    end_checks();
}

void run_group(void **arguments, struct context *context, word x, word y, word z, struct launch *launch) {
    if (launch->is_in_order) {
        run_in_order(arguments, context, launch);
    } else {
        run_one(arguments, context, x, y, z, launch);
    }
}
