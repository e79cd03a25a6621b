// The race check. Each piece of shared memory has a cell, with marks of the accesses that a later one could race with.
//
// Time moves on at each group, barrier and atomic operation. Groups run in order, so a mark's time also tells its group.

#include "checks.h"

#include <sys/mman.h>

enum { most_items = 1 << 12, most_checkpoints = 1 << 18 };

struct mark {
    uint32_t time; // 0 if there is none
    uint32_t item : 12, is_by_group : 1, is_poll : 1, checkpoint : 18;
};

// Two readers are enough, since a writer can be only one of them.
struct cell {
    struct mark write, atomic, read, second_read;
};

// A chunk is made when its memory is first touched. Its cells are as wide as all the accesses so far allow.
enum { chunk_size = 256, widest_shift = 4, bucket_count = 1 << 20 };
struct chunk {
    struct chunk *next, *older;
    word number, shift;
    struct cell *cells;
};

struct group {
    uint32_t start, released;
};

// The room for one launch's chunks, and how much of it stays resident for the next.
#define ROOM ((word)2 << 30)
#define KEPT ((word)256 << 20)

struct history {
    struct history *next_spare;
    struct chunk *newest;
    word used;
    struct group *groups;
    uint32_t now, group_start, last_barrier, fenced[global_space + 1];
    uint32_t acquired, acquired_by_all; // by any work-item of the group, and before its last barrier
    struct chunk *buckets[bucket_count];
    char room[];
};

static struct history *spare;

static void *allocate(struct history *history, word size) {
    if (size > ROOM - history->used) return NULL;
    history->used += size;
    return memset(history->room + history->used - size, 0, size);
}

struct history *begin_history(word group_count) {
    pthread_mutex_lock(&lock);
    struct history *history = spare;
    if (history) spare = history->next_spare;
    pthread_mutex_unlock(&lock);
    if (!history) history = mmap(NULL, sizeof *history + ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (history == MAP_FAILED) return NULL;
    history->now = 0;
    history->groups = allocate(history, group_count * sizeof *history->groups);
    if (history->groups) return history;
    end_history(history);
    return NULL;
}

void end_history(struct history *history) {
    for (; history->newest; history->newest = history->newest->older) history->buckets[history->newest->number % bucket_count] = NULL;
    if (history->used > KEPT) madvise((char *)history + KEPT, sizeof *history + history->used - KEPT, MADV_DONTNEED);
    history->used = 0;
    pthread_mutex_lock(&lock);
    history->next_spare = spare;
    spare = history;
    pthread_mutex_unlock(&lock);
}

// tick gives null if races are not being looked for, or no longer can be.
static struct history *tick(struct checker *checker) {
    struct history *history = checker->history;
    if (!history) return NULL;
    if (++history->now && checker->item_count <= most_items && checker->ledger->checkpoint_count <= most_checkpoints) return history;
    checker->ledger->gaps |= past_the_limit;
    end_history(history);
    return checker->history = NULL;
}

void note_group(struct checker *checker) {
    struct history *history = tick(checker);
    if (!history) return;
    history->groups[checker->group].start = history->group_start = history->last_barrier = history->now;
    history->fenced[local_space] = history->fenced[global_space] = history->now;
    history->acquired = history->acquired_by_all = 0;
}

void note_barrier(struct checker *checker) {
    enum { local_fence = 1, global_fence = 2 };
    struct history *history = tick(checker);
    if (!history) return;
    history->last_barrier = history->now;
    history->acquired_by_all = history->acquired;
    if (checker->fences & local_fence) history->fenced[local_space] = history->now;
    if (checker->fences & global_fence) history->fenced[global_space] = history->now;
}

void note_atomic(struct checker *checker, word where, bool releases, bool acquires) {
    struct history *history = tick(checker);
    if (!history) return;
    struct item *item = &checker->items[item_of(where)];
    if (releases) history->groups[checker->group].released = item->released = history->now;
    if (acquires) history->acquired = item->acquired = history->now;
}

void note_wait(struct checker *checker, word where) {
    struct history *history = tick(checker);
    if (history) checker->items[item_of(where)].waited = history->now;
}

static word group_at(const struct checker *checker, uint32_t time) {
    word low = 0, high = checker->group;
    while (low < high) {
        word middle = (low + high + 1) / 2;
        if (checker->history->groups[middle].start <= time) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

// is_handed_over allows for locks and flags: an atomic write followed the mark, and this work-item has since looked at an atomic's result.
static __attribute__((noinline)) bool is_handed_over(const struct checker *checker, struct mark mark, word item) {
    const struct history *history = checker->history;
    if (checker->items[item].acquired <= mark.time && history->acquired_by_all <= mark.time) return false;
    if (mark.time >= history->group_start) return checker->items[mark.item].released > mark.time;
    bool has_acquired = checker->items[item].acquired >= history->group_start || history->acquired_by_all;
    return has_acquired && history->groups[group_at(checker, mark.time)].released > mark.time;
}

// Any barrier puts a write after a read. Only one with the memory's fence makes a write seen.
static inline bool is_unordered(const struct checker *checker, struct mark mark, bool is_write, word item, enum space space) {
    const struct history *history = checker->history;
    if (mark.time < history->group_start) return mark.time && space == global_space && !is_handed_over(checker, mark, item);
    if (mark.is_by_group) return mark.time >= history->last_barrier && checker->items[item].waited <= mark.time;
    if (mark.item == item || mark.time < (is_write ? history->fenced[space] : history->last_barrier)) return false;
    return !checker->ledger->has_sub_groups && !is_handed_over(checker, mark, item);
}

// renew keeps a mark from an earlier group, with which all that follows races.
static inline void renew(const struct history *history, struct mark *kept, struct mark mark, enum space space) {
    if (!kept->time || kept->time >= history->group_start || space != global_space) *kept = mark;
}

// touch_cell gives the mark that an access races with, if any, and leaves its own.
static inline struct mark touch_cell(struct checker *checker, struct cell *cell, const struct touch *touch, enum space space, enum access *other) {
    const struct history *history = checker->history;
    const word item = item_of(touch->where);
    const struct mark own = {history->now, item, touch->is_by_group, touch->access == polls, (uint32_t)touch->where};
    const bool is_read = touch->access <= polls, is_atomic = touch->access >= loads_atomically;
    struct mark found = {0};
    if (touch->access == polls && cell->atomic.time) checker->items[item].acquired = checker->history->acquired = history->now;
    if (is_unordered(checker, cell->write, true, item, space)) {
        found = cell->write;
        *other = writes;
    } else if (!is_atomic && touch->access != polls && is_unordered(checker, cell->atomic, false, item, space)) {
        found = cell->atomic;
        *other = updates_atomically;
    } else if (!is_read && touch->access != loads_atomically) {
        for (const struct mark *read = &cell->read; read <= &cell->second_read && !found.time; read++) {
            if (!(is_atomic && read->is_poll) && is_unordered(checker, *read, false, item, space)) found = *read;
        }
        *other = reads;
    }
    if (is_read) {
        bool is_second = cell->read.time >= history->last_barrier && cell->read.item != item;
        renew(history, is_second ? &cell->second_read : &cell->read, own, space);
    } else if (!is_atomic) {
        cell->write = own;
    } else if (touch->access != loads_atomically) {
        renew(history, &cell->atomic, own, space);
    }
    return found;
}

// narrow gives a chunk cells of a smaller width, each with the marks of the one that it was a part of.
static __attribute__((noinline)) bool narrow(struct history *history, struct chunk *chunk, word shift) {
    struct cell *cells = allocate(history, (chunk_size >> shift) * sizeof *cells);
    if (!cells) return false;
    for (word i = 0; chunk->cells && i < (word)chunk_size >> shift; i++) cells[i] = chunk->cells[i >> (chunk->shift - shift)];
    chunk->cells = cells;
    chunk->shift = shift;
    return true;
}

// chunk_at gives null when there is no more room.
static inline struct chunk *chunk_at(struct history *history, word address, word shift) {
    word number = address / chunk_size;
    struct chunk **bucket = &history->buckets[number % bucket_count], *chunk = *bucket;
    while (chunk && chunk->number != number) chunk = chunk->next;
    if (!chunk) {
        if (!(chunk = allocate(history, sizeof *chunk))) return NULL;
        *chunk = (struct chunk){*bucket, history->newest, number, widest_shift + 1, NULL};
        *bucket = history->newest = chunk;
    }
    return chunk->shift <= shift || narrow(history, chunk, shift) ? chunk : NULL;
}

static __attribute__((noinline)) void report_race(struct checker *checker, struct target target, const struct touch *touch, word address,
                                                  struct mark mark, enum access other) {
    struct report found = about(checker, touch->where, target, address, touch->address + touch->size - address);
    found.check = race;
    found.access = touch->access;
    found.other_where = (word)mark.item << 32 | mark.checkpoint;
    found.other_group = group_at(checker, mark.time);
    found.other_access = other;
    found.reason = mark.time < checker->history->group_start ? other_group : mark.time < checker->history->last_barrier ? no_fence : ordinary;
    report(checker, found);
}

// note_touch reports whether an access races.
bool note_touch(struct checker *checker, struct target target, const struct touch *touch) {
    if (!checker->history || !target.object->can_race) return false;
    const word shift = (word)__builtin_ctzl(touch->address | touch->size | 1 << widest_shift);
    bool has_raced = false;
    for (word address = touch->address, width; address < touch->address + touch->size; address += width) {
        struct chunk *chunk = chunk_at(checker->history, address, shift);
        if (!chunk) {
            checker->ledger->gaps |= past_the_limit;
            break;
        }
        width = (word)1 << chunk->shift;
        enum access other = reads;
        struct mark mark = touch_cell(checker, &chunk->cells[address % chunk_size >> chunk->shift], touch, target.object->space, &other);
        if (!mark.time || has_raced) continue;
        // Work-items that all set a flag to the same value may do so in any order.
        if (other == writes && touch->value && !memcmp((void *)address, touch->value + (address - touch->address), width)) continue;
        report_race(checker, target, touch, address, mark, other);
        has_raced = true;
    }
    return has_raced;
}
