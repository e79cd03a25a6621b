// The barrier check.
//
// At a branch that decides which barrier comes next, PoCL sends every work-item the way that one of them has gone.
// So the build tells us where each means to go, and then where it finds itself.

#include "checks.h"

static void report_parting(struct checker *checker, struct report found) {
    found.check = barrier;
    report(checker, found);
    checker->has_parted = true;
}

// If the work-item is headed for a barrier that others may pass by, the blame is the checkpoint at which to say so. Otherwise it is 0.
//
// The build branches on the condition that this gives back. PoCL marks the other ways as unreachable, and where the optimiser
// knows that one is taken, it leaves no code at all.
EXPORTED word dap_numba_branch(word where, word block, word blame, word condition) {
    if (!own_checker) return condition;
    struct item *item = &own_checker->items[item_of(where)];
    item->branch = (uint32_t)where;
    item->is_branching = true;
    item->intended_block = (uint32_t)block;
    item->blame = blame;
    return condition;
}

// find_leader gives a work-item that has meant to go from a branch to a block.
static word find_leader(const struct checker *checker, uint32_t branch, uint32_t block) {
    for (word i = 0; i < checker->item_count; i++) {
        if (checker->items[i].branch == branch && checker->items[i].intended_block == block) return i;
    }
    return 0;
}

// Here the lower half of where is a block's number.
EXPORTED void dap_numba_block(word where) {
    struct checker *checker = own_checker;
    if (!checker) return;
    struct item *item = &checker->items[item_of(where)];
    const word own = item_of(where) << 32, branch = item->branch;
    const bool is_misled = item->is_branching && item->intended_block != (uint32_t)where;
    item->is_branching = false;
    if (!is_misled) return;
    if (!item->blame && checker->arrivals) {
        report_parting(checker, (struct report){.where = checker->first_arrival, .reason = awaited, .other_where = own | branch});
        return;
    }
    const word leader = find_leader(checker, item->branch, (uint32_t)where) << 32;
    const word headed_one = item->blame ? own : leader, other = item->blame ? leader : own;
    const word blame = checker->items[item_of(headed_one)].blame;
    report_parting(checker, (struct report){.where = headed_one | (blame ? blame : branch), .reason = headed, .other_where = other | branch});
}

EXPORTED void dap_numba_arrive(word where, word fences) {
    struct checker *checker = own_checker;
    if (!checker) return;
    if (!checker->arrivals++) checker->first_arrival = where;
    checker->fences |= fences;
    if ((uint32_t)checker->first_arrival != (uint32_t)where) {
        report_parting(checker, (struct report){.where = where, .other_where = checker->first_arrival});
    }
}

// The first work-item is the first to leave, and may reach the next barrier before the second has left this one.
EXPORTED void dap_numba_depart(word where) {
    struct checker *checker = own_checker;
    if (!checker || item_of(where)) return;
    if (checker->arrivals < checker->item_count) {
        report_parting(checker, (struct report){.where = where, .reason = absent, .operands = {checker->arrivals}});
    }
    note_barrier(checker);
    checker->arrivals = checker->fences = 0;
}
