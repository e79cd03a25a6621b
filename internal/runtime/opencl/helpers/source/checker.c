// A checked launch: its objects, and its reports.

#include "checks.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

__thread __attribute__((tls_model("initial-exec"))) struct checker *own_checker;

// The adapter has a trap here. The worker has the report.
EXPORTED __attribute__((noipa)) void dap_numba_found(void) { __asm__ volatile("" ::: "memory"); }

// report counts a fault. Only a checkpoint's first costs a trap.
__attribute__((noinline)) void report(struct checker *checker, struct report report) {
    if (!is_on(report.check) || checker->has_parted) return;
    _Atomic word *counts = (_Atomic word *)(checker->ledger->objects + checker->ledger->object_count);
    if (counts[(uint32_t)report.where * most_checks + report.check]++) return;
    checker->worker->report = &report;
    dap_numba_found();
    checker->worker->report = NULL;
}

// about begins the report of an access.
struct report about(const struct checker *checker, word where, struct target target, word address, word size) {
    const struct object *object = target.object;
    if (!object) return (struct report){.where = where};
    word pointer = object->pointer ? (word)object->pointer : target.start;
    return (struct report){
        .where = where,
        .object = (word)(object - checker->objects) + 1,
        .offset = address - pointer,
        .size = size,
        .before = pointer - target.start,
        .after = target.start + object->size - pointer,
    };
}

static inline struct target target_at(const struct checker *checker, word where, word index) {
    struct object *object = &checker->objects[index];
    if (object->space != private_space) return (struct target){object, object->start, object->shadow};
    word offset = item_of(where) * checker->build->answer.item_size + object->start;
    return (struct target){object, (word)checker->worker->area + checker->build->answer.fixed_size + offset, checker->private_shadows + offset};
}

// find_target goes by the address alone for a pointer that has been an integer, or has come from a buffer.
struct target find_target(const struct checker *checker, word where, word address, word provenance) {
    word number = (provenance & 0x7f) | (provenance >> 8 & 0x7f) << 7;
    if (!(provenance & unset) && number - 1 < checker->ledger->object_count && checker->objects[number - 1].size) {
        return target_at(checker, where, number - 1);
    }
    for (word i = 0; i < checker->ledger->object_count; i++) {
        struct target target = target_at(checker, where, i);
        if (address - target.start < target.object->size) return target;
    }
    return (struct target){0};
}

// Only the build knows where its constants are.
EXPORTED void dap_numba_constant(word number, word address, word size) {
    if (!own_checker) return;
    own_checker->objects[number - 1].start = address;
    own_checker->objects[number - 1].size = size;
}

// The build has itself found a fault in some arithmetic.
EXPORTED void dap_numba_miscomputed(word where, word check, word left, word right) {
    if (own_checker) report(own_checker, (struct report){.check = check, .where = where, .operands = {left, right}});
}

struct ledger *open_ledger(const char *library) {
    char path[longest_path + sizeof ".ledger"];
    snprintf(path, sizeof path, "%s.ledger", library);
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0) return NULL;
    void *ledger = mmap(NULL, (size_t)lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return ledger == MAP_FAILED ? NULL : ledger;
}

static void place_argument(struct checker *checker, struct object *object, struct argument argument, void **value) {
    object->pointer = value ? *value : NULL;
    if (!object->pointer) return;
    object->start = argument.start ? argument.start : (word)object->pointer;
    object->size = argument.size;
    if (!argument.size) checker->ledger->gaps |= unknown_size;
    if (argument.start && is_on(uninitialized)) checker->ledger->gaps |= shared_virtual_memory;
    if (object->space != local_space) object->buffer = buffer_of(argument.memory);
}

// can_race is false for a const buffer, unless another parameter can change it.
static bool can_race(const struct checker *checker, const struct object *object) {
    if (object->space != global_space) return object->space == local_space;
    for (word i = 0; i < checker->ledger->object_count; i++) {
        const struct object *other = &checker->objects[i];
        bool overlaps = other->start < object->start + object->size && object->start < other->start + other->size;
        if (other->space == global_space && overlaps && !checker->ledger->objects[i].is_const) return true;
    }
    return false;
}

static bool place_objects(struct checker *checker, const struct launch *launch) {
    for (word i = 0; i < checker->ledger->object_count; i++) {
        struct planned_object planned = checker->ledger->objects[i];
        struct object *object = &checker->objects[i];
        *object = (struct object){.space = planned.space, .origin = (unsigned char)planned.origin};
        if (planned.parameter - 1 < launch->argument_count) {
            place_argument(checker, object, launch->arguments[planned.parameter - 1], checker->worker->arguments[planned.parameter - 1]);
        } else if (planned.space != constant_space) {
            object->start = planned.offset + (planned.space == local_space ? (word)checker->worker->area : 0);
            object->size = planned.size;
        }
        if (object->space == local_space && !(object->shadow = malloc(object->size + 1))) return false;
    }
    for (word i = 0; i < checker->ledger->object_count; i++) checker->objects[i].can_race = can_race(checker, &checker->objects[i]);
    return true;
}

static void free_checker(struct checker *checker) {
    for (word i = 0; checker->objects && i < checker->ledger->object_count; i++) free(checker->objects[i].shadow);
    if (checker->history) end_history(checker->history);
    free(checker->objects);
    free(checker->items);
    free(checker->private_shadows);
    free(checker->strays);
    free(checker);
}

static struct checker *new_checker(struct worker *worker, const struct launch *launch) {
    const struct context *context = worker->context;
    struct checker *checker = calloc(1, sizeof *checker);
    if (!checker) return NULL;
    checker->worker = worker;
    checker->build = worker->build;
    checker->ledger = worker->build->ledger;
    checker->item_count = context->local_size[0] * context->local_size[1] * context->local_size[2];
    checker->objects = calloc(checker->ledger->object_count + 1, sizeof *checker->objects);
    checker->items = calloc(checker->item_count, sizeof *checker->items);
    checker->private_shadows = calloc(checker->item_count, worker->build->answer.item_size);
    if (!checker->objects || !checker->items || !checker->private_shadows || !place_objects(checker, launch)) {
        checker->ledger->gaps |= past_the_limit;
        free_checker(checker);
        return NULL;
    }
    if (checker->ledger->follows_memory && is_on(race)) {
        checker->history = begin_history(context->group_count[0] * context->group_count[1] * context->group_count[2]);
        if (!checker->history) checker->ledger->gaps |= past_the_limit;
    }
    checker->ledger->launches++;
    return checker;
}

void end_checks(void) {
    if (own_checker) free_checker(own_checker);
    own_checker = NULL;
}

// check_group comes before each group. A launch is checked from its first, for as long as it keeps its build.
void check_group(struct worker *worker, struct launch *launch) {
    bool is_first = !(worker->group[0] | worker->group[1] | worker->group[2]);
    if (is_first && launch->is_in_order && worker->build && worker->build->ledger) {
        own_checker = new_checker(worker, launch);
    } else if (own_checker && own_checker->build == worker->build) {
        own_checker->group++;
    } else {
        if (own_checker) own_checker->ledger->gaps |= interrupted;
        if (worker->build && worker->build->ledger) worker->build->ledger->gaps |= interrupted;
        end_checks();
    }
    struct checker *checker = own_checker;
    if (!checker || !checker->ledger->follows_memory) assume_arguments_written(launch);
    if (!checker) return;
    checker->has_parted = false;
    checker->arrivals = checker->fences = 0;
    for (struct object *object = checker->objects; object < checker->objects + checker->ledger->object_count; object++) {
        if (object->shadow) memset(object->shadow, object->origin, object->size);
    }
    note_group(checker);
}
