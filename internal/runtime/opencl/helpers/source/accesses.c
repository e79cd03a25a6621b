// Each access to memory passes through here. This is the bounds check, which hands the rest on to the others.

#include "checks.h"

// It lies in the group's area. A value and its shadow pass through it.
struct exchange {
    char value[widest];
    unsigned char shadow[widest];
};

static __attribute__((noinline)) void report_bounds(struct checker *checker, struct target target, const struct touch *touch, bool is_inside) {
    struct report found = about(checker, touch->where, target, touch->address, touch->size);
    found.check = bounds;
    found.access = touch->access;
    found.reason = is_inside ? inner_index : ordinary;
    found.operands[0] = checker->wrong_index.index;
    found.operands[1] = checker->wrong_index.length;
    checker->wrong_index.length = 0;
    report(checker, found);
}

// is_within reports an access that is not.
static inline bool is_within(struct checker *checker, struct target target, const struct touch *touch) {
    bool is_inside = holds(target.start, target.object->size, touch->address, touch->size);
    if (!is_inside || checker->wrong_index.length) report_bounds(checker, target, touch, is_inside);
    return is_inside;
}

// The next access has an index outside an array that is itself a row or a member.
EXPORTED void dap_numba_wrong_index(word index, word length) {
    if (!own_checker) return;
    own_checker->wrong_index.index = index;
    own_checker->wrong_index.length = length;
}

static inline struct target target_of(struct checker *checker, word where, word address, word provenance) {
    if (provenance & unset) report_unset(checker, (struct report){.where = where, .reason = addresses}, (unsigned char)provenance);
    struct target target = find_target(checker, where, address, provenance);
    if (!target.object) checker->wrong_index.length = 0;
    return target;
}

// How an access is made. Lanes are those of a vector that the source names, if lane_size is set.
struct manner {
    uint8_t access, acquires, lane_size;
    uint8_t is_updated; // what is read is computed with and written back, as by +=
    uint32_t lanes;
};

static void touch_lanes(struct checker *checker, struct target target, const struct touch *whole, struct manner manner) {
    for (word lane = 0, run; manner.lanes >> lane; lane += run + 1) {
        run = (word)__builtin_ctz(~(manner.lanes >> lane));
        struct touch touch = *whole;
        touch.address += lane * manner.lane_size;
        touch.size = run * manner.lane_size;
        if (touch.value) touch.value += lane * manner.lane_size;
        if (run && (!is_within(checker, target, &touch) || note_touch(checker, target, &touch))) break;
    }
    checker->wrong_index.length = 0;
}

// An update of memory that was never set is a fault at once. The value then counts as set, so that it is reported nowhere else.
static void check_update(struct checker *checker, struct target target, const struct touch *touch, unsigned char *shadow) {
    for (word i = 0; i < touch->size; i++) {
        if (shadow[i] < unset || shadow[i] != target.object->origin) return;
    }
    report_unset(checker, (struct report){.where = touch->where, .reason = accumulates}, shadow[0]);
    memset(shadow, 0, touch->size);
}

// This gives the address to use. A read leaves its shadow in the exchange.
EXPORTED __attribute__((flatten)) word dap_numba_access(word where, word address, word provenance, word size, struct manner manner,
                                                        struct exchange *exchange) {
    struct checker *checker = own_checker;
    const struct touch touch = {where, address, size, manner.access, false, manner.access == writes ? exchange->value : NULL};
    const struct target target = checker ? target_of(checker, where, address, provenance) : (struct target){0};
    const bool is_inside = target.object && holds(target.start, target.object->size, address, size);
    if (target.object && manner.lane_size) {
        touch_lanes(checker, target, &touch, manner);
    } else if (target.object && is_within(checker, target, &touch)) {
        note_touch(checker, target, &touch);
    }
    if (checker && manner.access >= loads_atomically) note_atomic(checker, where, manner.access != loads_atomically, manner.acquires);

    if (is_inside && (!is_write(manner.access) || manner.is_updated)) {
        read_shadow(checker, where, target, address, size, exchange->shadow);
        if (manner.is_updated) check_update(checker, target, &touch, exchange->shadow);
    } else if (!is_write(manner.access)) {
        memset(exchange->shadow, 0, size);
    }
    if (is_write(manner.access) && checker && (is_inside || !target.object)) {
        write_shadow(checker, where, target, address, size, manner.access == writes ? exchange->shadow : NULL);
    }
    const bool is_stray = target.object ? !is_inside : checker && provenance & unset;
    return is_stray ? divert(checker, target, &touch) : address;
}

static void copy_shadow(struct checker *checker, struct target to, const struct touch *write, struct target from, word source) {
    unsigned char shadow[256];
    for (word done = 0; done < write->size; done += sizeof shadow) {
        word part = write->size - done < sizeof shadow ? write->size - done : sizeof shadow;
        if (from.object) read_shadow(checker, write->where, from, source + done, part, shadow);
        write_shadow(checker, write->where, to, write->address + done, part, from.object ? shadow : NULL);
    }
}

// allowed_part gives how many bytes of a stray copy can be done.
static word allowed_part(const struct checker *checker, struct target target, const struct touch *touch) {
    if (has_known_effect(checker, target, touch)) return touch->size;
    return holds(target.start, target.object->size, touch->address, 0) ? target.start + target.object->size - touch->address : 0;
}

// copy gives how many of the bytes may be written. A null source stands for bytes that are set.
static word copy(struct checker *checker, struct touch write, word to_provenance, word source, word from_provenance) {
    const struct touch read = {write.where, source, write.size, reads, write.is_by_group, NULL};
    struct target from = source ? target_of(checker, write.where, source, from_provenance) : (struct target){0};
    struct target to = target_of(checker, write.where, write.address, to_provenance);
    word allowed = write.size;
    if (from.object && is_within(checker, from, &read)) {
        note_touch(checker, from, &read);
        write.value = (const char *)source;
    } else if (from.object) {
        allowed = allowed_part(checker, from, &read);
        from.object = NULL;
    }
    if (to.object && !is_within(checker, to, &write)) {
        write.value = NULL;
        keep_inner_part(checker, to, &write);
        word written = allowed_part(checker, to, &write);
        return written < allowed ? written : allowed;
    }
    if (to.object) note_touch(checker, to, &write);
    copy_shadow(checker, to, &write, from, source);
    return allowed;
}

// This is for memcpy and memset, and gives the size that they are to use.
EXPORTED word dap_numba_copy(word where, word to, word to_provenance, word from, word from_provenance, word size) {
    if (!own_checker || !size) return size;
    return copy(own_checker, (struct touch){where, to, size, writes, false, NULL}, to_provenance, from, from_provenance);
}

// A count that is garbage must not take for ever.
enum { most_stray_elements = 1 << 16 };

// This is for an asynchronous copy, which PoCL leaves to the first work-item. It gives the count that is to be used.
EXPORTED word dap_numba_group_copy(word where, word to, word to_provenance, word from, word from_provenance, word count, word size,
                                   word to_stride, word from_stride) {
    if (!own_checker || item_of(where)) return count;
    word allowed = count;
    for (word i = 0; i < count; i++) {
        struct touch write = {where, to + i * to_stride * size, size, writes, true, NULL};
        bool is_whole = copy(own_checker, write, to_provenance, from + i * from_stride * size, from_provenance) == size;
        if (!is_whole && i < allowed) allowed = i;
        if (i - allowed == most_stray_elements && i > allowed) break;
    }
    return allowed;
}

EXPORTED void dap_numba_wait(word where) {
    if (own_checker) note_wait(own_checker, where);
}
