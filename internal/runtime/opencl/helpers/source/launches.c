// The record of launches. Each holds its event, to learn when it has ended.

#include "layer.h"

#include <malloc.h>

static struct launch **end_of_list = &dap_numba_state.launches;
// Every launch before this one has started.
static struct launch *first_waiting;
static struct launch *spare;

static struct launch *take_spare(void) {
    enum { batch = 128 };
    if (!spare) {
        struct launch *launches = calloc(batch, sizeof *launches);
        if (!launches || !make_entries(launches, batch)) {
            free(launches);
            return NULL;
        }
        for (int i = 0; i < batch - 1; i++) launches[i].newer = &launches[i + 1];
        spare = launches;
    }
    struct launch *launch = spare;
    spare = launch->newer;
    *launch = (struct launch){.entry = launch->entry, .arguments = launch->arguments, .is_taken = ATOMIC_FLAG_INIT};
    return launch;
}

static void give_back(struct launch *launch) {
    launch->newer = spare;
    spare = launch;
}

static bool has_ended(cl_event event) {
    cl_int status = CL_COMPLETE;
    if (event) next->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status <= CL_COMPLETE;
}

// prune forgets the launches that have ended. It looks past only a few that have not, so a long queue costs no more than a short one.
static void prune(void) {
    static atomic_flag is_pruning = ATOMIC_FLAG_INIT;
    int patience = 4;
    if (atomic_flag_test_and_set(&is_pruning)) return;
    pthread_mutex_lock(&lock);
    for (struct launch **link = &dap_numba_state.launches; *link && patience;) {
        struct launch *launch = *link;
        bool is_accepted = launch->is_accepted;
        pthread_mutex_unlock(&lock);
        bool is_over = is_accepted && has_ended(launch->event);
        if (is_over && launch->event) next->clReleaseEvent(launch->event);
        pthread_mutex_lock(&lock);
        if (!is_over) {
            link = &launch->newer;
            patience--;
            continue;
        }
        if (first_waiting == launch) first_waiting = launch->newer;
        if (end_of_list == &launch->newer) end_of_list = link;
        *link = launch->newer;
        give_back(launch);
    }
    pthread_mutex_unlock(&lock);
    atomic_flag_clear(&is_pruning);
}

static struct launch *begin(cl_command_queue queue, cl_kernel handle, cl_uint dimensions, const size_t *offset, const size_t *global_size,
                            const size_t *local_size) {
    prune();
    pthread_mutex_lock(&lock);
    struct launch *launch = take_spare();
    if (launch && !describe_launch(launch, handle)) {
        give_back(launch);
        launch = NULL;
    }
    if (launch) {
        launch->dimensions = dimensions;
        for (cl_uint axis = 0; axis < 3; axis++) {
            bool is_given = axis < dimensions && dimensions <= 3;
            launch->offset[axis] = is_given && offset ? offset[axis] : 0;
            launch->global_size[axis] = is_given && global_size ? global_size[axis] : 1;
            launch->local_size[axis] = !local_size ? 0 : is_given ? local_size[axis] : 1;
        }
        *end_of_list = launch;
        end_of_list = &launch->newer;
        if (!first_waiting) first_waiting = launch;
    }
    pthread_mutex_unlock(&lock);
    if (!launch) return NULL;
    announce(launch->kernel, queue);
    note_device(launch, queue);
    return launch;
}

static cl_int finish(struct launch *launch, cl_int status, cl_event *event_out) {
    if (status == CL_SUCCESS && event_out && launch->event) next->clRetainEvent(*event_out = launch->event);
    pthread_mutex_lock(&lock);
    if (status != CL_SUCCESS) launch->event = NULL;
    launch->is_accepted = true;
    pthread_mutex_unlock(&lock);
    return status;
}

static cl_int enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global_size,
                            const size_t *local_size, cl_uint wait_count, const cl_event *waits, cl_event *event) {
    struct launch *launch = begin(queue, kernel, dimensions, offset, global_size, local_size);
    cl_int status = next->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global_size, local_size, wait_count, waits,
                                                 launch ? &launch->event : event);
    return launch ? finish(launch, status, event) : status;
}

static cl_int enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count, const cl_event *waits, cl_event *event) {
    const size_t one = 1;
    struct launch *launch = begin(queue, kernel, 1, NULL, &one, &one);
    cl_int status = next->clEnqueueTask(queue, kernel, wait_count, waits, launch ? &launch->event : event);
    return launch ? finish(launch, status, event) : status;
}

// An event keeps its queue alive, and that its context.
static cl_int release_queue(cl_command_queue queue) {
    prune();
    return next->clReleaseCommandQueue(queue);
}

static cl_int release_context(cl_context context) {
    prune();
    return next->clReleaseContext(context);
}

// Only the command of a launch is sure to come from malloc, so its kernel must be checked first.
static bool holds(word *command, cl_event event) {
    size_t length = malloc_usable_size(command) / sizeof *command;
    for (size_t i = 0; event && i < length; i++) {
        if (command[i] == (word)event) return true;
    }
    return false;
}

// start_launch finds the launch of one of PoCL's commands by its event, whose place differs between versions.
struct launch *start_launch(cl_kernel handle, word *command) {
    pthread_mutex_lock(&lock);
    while (first_waiting && first_waiting->is_started) first_waiting = first_waiting->newer;
    struct launch *launch = first_waiting;
    while (launch && (launch->is_started || launch->handle != handle || !holds(command, launch->event))) {
        launch = launch->newer;
    }
    if (launch) launch->is_started = true;
    pthread_mutex_unlock(&lock);
    return launch;
}

void follow_launches(cl_icd_dispatch *table) {
    table->clEnqueueNDRangeKernel = enqueue_range;
    table->clEnqueueTask = enqueue_task;
    table->clReleaseCommandQueue = release_queue;
    table->clReleaseContext = release_context;
}
