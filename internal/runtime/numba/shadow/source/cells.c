// Gives each element a cell by its address, so that views and aliases share it.
//
// Elements of 1, 2, 4, and 8 or more bytes each have a table of leaves. The compiled code looks a cell up itself.

#include <sys/mman.h>

#include "races.h"

enum { address_bits = 47, leaf_bits = 22, size_classes = 4, most_leaves = 128 };

static const word leaf_cells = 1 << leaf_bits;

EXPORTED struct cell **dap_numba_tables[size_classes];

// The entries of the tables that are in use.
static struct cell **leaves[most_leaves];
static word leaf_count;

// Only the pages that are touched take memory.
static void *reserve(size_t size) {
    void *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped == MAP_FAILED)
        return NULL;
    madvise(mapped, size, MADV_DONTDUMP);
    return mapped;
}

EXPORTED bool dap_numba_make_tables(void) {
    for (word size_class = 0; size_class < size_classes; size_class++) {
        dap_numba_tables[size_class] = reserve(sizeof(struct cell *) << (address_bits - leaf_bits - size_class));
        if (!dap_numba_tables[size_class])
            return false;
    }
    return true;
}

static word number_of(word address, word size_class) { return (address & (((word)1 << address_bits) - 1)) >> size_class; }

struct cell *cell_at(word address, word size) {
    word size_class = size >= 8 ? 3 : size >= 4 ? 2 : size >= 2;
    word number = number_of(address, size_class);
    struct cell **leaf = &dap_numba_tables[size_class][number >> leaf_bits];
    if (!*leaf) {
        if (leaf_count == most_leaves || !(*leaf = reserve(leaf_cells * sizeof **leaf))) {
            dap_numba_note(shadow_is_full);
            return NULL;
        }
        leaves[leaf_count++] = leaf;
    }
    return *leaf + number % leaf_cells;
}

// The next loop is likely to use the same leaves, so they stay while there is room for others.
void release_cells(void) {
    if (leaf_count <= most_leaves / 2)
        return;
    while (leaf_count > 0) {
        struct cell **leaf = leaves[--leaf_count];
        munmap(*leaf, leaf_cells * sizeof **leaf);
        *leaf = NULL;
    }
}

// It writes only to the pages that are in use.
static void clear_cells(struct cell *cells, word count) {
    for (word i = 0; i < count; i++)
        if (cells[i].last_write | cells[i].first_read)
            cells[i] = (struct cell){0};
}

static void clear(word start, word size) {
    for (word size_class = 0; size_class < size_classes && size > 0; size_class++) {
        word number = number_of(start, size_class), end = number_of(start + size - 1, size_class) + 1;
        while (number < end) {
            word leaf_end = (number | (leaf_cells - 1)) + 1, stop = leaf_end < end ? leaf_end : end;
            struct cell *leaf = dap_numba_tables[size_class][number >> leaf_bits];
            if (leaf)
                clear_cells(leaf + number % leaf_cells, stop - number);
            number = stop;
        }
    }
}

// The next iteration may be given the same memory.
void forget_accesses(const struct meminfo *owner) {
    if (dap_numba_loop.thread != (word)__builtin_thread_pointer())
        return;
    clear((word)owner, sizeof *owner);
    clear((word)owner->data, owner->size);
}
