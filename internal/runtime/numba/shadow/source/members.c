// Gives cells to containers and objects, whose contents may move.
//
// The cell at the address of one's header stands for its structure. Its items or fields have theirs in a hash table.

#include <stdlib.h>

#include "races.h"

enum { first_capacity = 1 << 8, largest_capacity = 1 << 27 };

struct member {
    word container, key;
    struct cell cell;
};

static struct member *members;
static word capacity, member_count, last_container;

void release_members(void) {
    free(members);
    members = NULL;
    capacity = member_count = 0;
}

static struct member *place_in(struct member *table, word size, word container, word key) {
    const word golden_ratio = 0x9e3779b97f4a7c15;
    for (word at = ((key + container * golden_ratio) * golden_ratio) >> 32;; at++) {
        struct member *member = &table[at & (size - 1)];
        if (!member->container || (member->container == container && member->key == key))
            return member;
    }
}

static bool grow(void) {
    word larger = capacity ? 2 * capacity : first_capacity;
    struct member *table = larger <= largest_capacity ? calloc(larger, sizeof *table) : NULL;
    if (!table)
        return false;
    for (word i = 0; i < capacity; i++)
        if (members[i].container)
            *place_in(table, larger, members[i].container, members[i].key) = members[i];
    free(members);
    members = table;
    capacity = larger;
    return true;
}

// The header's second cell holds a number for the container, which is cleared when that is freed.
static word number_of(const struct meminfo *owner) {
    struct cell *cell = cell_at((word)owner + sizeof(word), sizeof(word));
    if (cell && cell->first_read != dap_numba_loop.base)
        *cell = (struct cell){++last_container, dap_numba_loop.base};
    return cell ? cell->last_write : 0;
}

EXPORTED word dap_numba_touch_structure(const struct meminfo *owner, word spot, word writes) {
    return owner && touch_cell(cell_at((word)owner, sizeof(word)), spot, writes);
}

EXPORTED word dap_numba_touch_member(const struct meminfo *owner, word key, word spot, word writes) {
    word container = owner ? number_of(owner) : 0;
    if (!container)
        return 0;
    if (2 * member_count >= capacity && !grow()) {
        dap_numba_note(shadow_is_full);
        return 0;
    }
    struct member *member = place_in(members, capacity, container, key);
    if (!member->container) {
        *member = (struct member){.container = container, .key = key};
        member_count++;
    }
    return touch_cell(&member->cell, spot, writes);
}
