#include "races.h"

struct loop dap_numba_loop = {.floor = 1 << spot_bits};

static word own_thread(void) { return (word)__builtin_thread_pointer(); }

// Gives 0 if another loop is being followed.
EXPORTED word dap_numba_begin_loop(int64_t first_index) {
    struct loop *loop = &dap_numba_loop;
    word holder = 0;
    if (!__atomic_compare_exchange_n(&loop->thread, &holder, own_thread(), false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) {
        dap_numba_note(concurrent_loops);
        return 0;
    }
    loop->base = loop->floor + (1 << spot_bits);
    loop->first_index = first_index;
    loop->is_excused = false;
    return 1;
}

EXPORTED void dap_numba_end_loop(void) {
    release_cells();
    release_members();
    __atomic_store_n(&dap_numba_loop.thread, 0, __ATOMIC_RELEASE);
}

// The loop keeps its iterations apart by means that we cannot follow.
EXPORTED void dap_numba_excuse_loop(word spot) {
    dap_numba_loop.is_excused = true;
    dap_numba_note(spot);
}

static bool is_earlier(word stamp) { return stamp - dap_numba_loop.base < dap_numba_loop.floor - dap_numba_loop.base; }

static word iteration_of(word stamp) { return dap_numba_loop.first_index + ((stamp - dap_numba_loop.base) >> spot_bits); }

EXPORTED void dap_numba_blame(word stamp) {
    details.iteration = iteration_of(dap_numba_loop.floor);
    details.other_iteration = iteration_of(stamp);
    details.other_spot = stamp & ((1 << spot_bits) - 1);
}

// Gives the stamp of the access that this one races with, or 0.
static word stamp_cell(struct cell *cell, word spot, bool writes) {
    word rival = 0;
    if (is_earlier(cell->last_write))
        rival = cell->last_write;
    else if (writes && is_earlier(cell->first_read))
        rival = cell->first_read;
    if (writes)
        cell->last_write = dap_numba_loop.floor | spot;
    else if (cell->first_read < dap_numba_loop.base)
        cell->first_read = dap_numba_loop.floor | spot;
    return dap_numba_loop.is_excused ? 0 : rival;
}

bool touch_cell(struct cell *cell, word spot, bool writes) {
    word rival = cell ? stamp_cell(cell, spot, writes) : 0;
    if (rival)
        dap_numba_blame(rival);
    return rival;
}

// We do not hear when memory without an owner is freed, so the next iteration's may lie at the same address.
static bool can_judge(const struct meminfo *owner) {
    if (!owner)
        dap_numba_note(foreign_memory);
    return owner;
}

EXPORTED word dap_numba_touch(word address, word size, word spot, word writes, const struct meminfo *owner) {
    return touch_cell(cell_at(address, size), spot, writes) && can_judge(owner);
}

struct access {
    word spot, writes, rival;
};

static int64_t touch_row(const struct region *region, word address, int64_t count, int64_t stride, void *context) {
    struct access *access = context;
    int64_t first = -1;
    for (int64_t i = 0; i < count; i++) {
        struct cell *cell = cell_at(address + i * stride, region->item_size);
        word rival = cell ? stamp_cell(cell, access->spot, access->writes) : 0;
        if (rival && !access->rival) {
            access->rival = rival;
            first = i;
        }
    }
    return first;
}

EXPORTED word dap_numba_touch_region(const struct region *region, word spot, word writes) {
    struct access access = {spot, writes, 0};
    if (!visit(region, touch_row, &access))
        return 0;
    dap_numba_blame(access.rival);
    return can_judge(region->owner);
}
