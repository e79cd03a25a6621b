// The uninitialized check. A value that was never set may be copied, and computed with, so long as nothing comes of it.

#include "checks.h"

// A buffer's flags outlast the launch, so they say only whether each byte was ever set.
static unsigned char *flags_of(struct target target, word address) {
    const struct buffer *buffer = &target.object->buffer;
    if (!buffer->contents || buffer->contents->is_written) return NULL;
    return buffer->contents->flags + buffer->origin + (address - target.start);
}

static word reader_at(const struct checker *checker, word where) { return checker->group * checker->item_count + item_of(where) + 1; }

// copy_bytes spares the commonest size a call.
static inline void copy_bytes(unsigned char *to, const unsigned char *from, word size) { size == 4 ? memcpy(to, from, 4) : memcpy(to, from, size); }

void read_shadow(struct checker *checker, word where, struct target target, word address, word size, unsigned char *shadow) {
    const unsigned char origin = target.object->origin, *flags = target.shadow ? NULL : flags_of(target, address);
    if (target.shadow) {
        copy_bytes(shadow, target.shadow + (address - target.start), size);
    } else if (flags) {
        for (word i = 0; i < size; i++) shadow[i] = flags[i] ? 0 : origin;
    } else {
        size == 4 ? memset(shadow, 0, 4) : memset(shadow, 0, size);
        return;
    }
    for (word i = 0; origin > unset && i < size; i++) {
        if (shadow[i] != origin) continue;
        checker->last_reads[origin - unset] = (struct unset_read){reader_at(checker, where), about(checker, where, target, address + i, 1).offset};
        return;
    }
}

// write_shadow takes null for a value that is set. The target may be unknown.
void write_shadow(struct checker *checker, word where, struct target target, word address, word size, const unsigned char *shadow) {
    if (target.shadow) {
        unsigned char *kept = target.shadow + (address - target.start);
        shadow ? copy_bytes(kept, shadow, size) : (void)memset(kept, 0, size);
        return;
    }
    unsigned char *flags = target.object ? flags_of(target, address) : NULL, highest = 0;
    for (word i = 0; i < size; i++) {
        unsigned char code = shadow ? shadow[i] : 0;
        if (code > highest) highest = code;
        if (flags && (code < unset || code >= computed)) flags[i] = true;
    }
    if (highest < computed) return;
    struct report found = about(checker, where, target, address, size);
    found.reason = escapes;
    report_unset(checker, found, highest);
}

// The report's operands say whether the element is known, and give its offset.
__attribute__((noinline)) void report_unset(struct checker *checker, struct report found, unsigned char code) {
    struct unset_read read;
    found.check = uninitialized;
    if (code >= computed) {
        found.other_where = checker->first_uses[code - computed].checkpoint;
        found.origin = checker->first_uses[code - computed].origin;
        read = checker->first_uses[code - computed].read;
    } else {
        found.origin = code;
        read = checker->last_reads[code - unset];
    }
    found.operands[0] = read.reader == reader_at(checker, found.where);
    found.operands[1] = read.offset;
    for (word i = 0; found.origin > unset && i < checker->ledger->object_count; i++) {
        const struct object *object = &checker->objects[i];
        if (object->origin == found.origin && object->buffer.contents) found.made = object->buffer.contents->made;
    }
    report(checker, found);
}

// remember gives the code for what a checkpoint computes. The last is for all that there is no room for.
static unsigned char remember(struct checker *checker, word where, unsigned char origin) {
    const uint32_t checkpoint = (uint32_t)where;
    for (int i = 0; i < first_use_count - 1; i++) {
        typeof(*checker->first_uses) *use = &checker->first_uses[i];
        if (use->checkpoint && (use->checkpoint != checkpoint || use->origin != origin)) continue;
        use->checkpoint = checkpoint;
        use->origin = origin;
        struct unset_read read = checker->last_reads[origin - unset];
        if (use->read.reader != read.reader && read.reader == reader_at(checker, where)) use->read = read;
        return (unsigned char)(computed + i);
    }
    return computed + first_use_count - 1;
}

// A value that is not set is being used. An ordinary use only computes another, whose code this gives.
EXPORTED word dap_numba_use(word where, word code, word reason) {
    struct checker *checker = own_checker;
    if (!checker) return 0;
    if (reason == ordinary) return code >= computed ? code : remember(checker, where, (unsigned char)code);
    report_unset(checker, (struct report){.where = where, .reason = reason}, (unsigned char)code);
    return 0;
}

// A private variable begins its life. One that a function returns may be only a part of its object.
EXPORTED void dap_numba_mark(word where, word address, word provenance, word size, word code) {
    if (!own_checker) return;
    struct target target = find_target(own_checker, where, address, provenance);
    if (target.shadow && holds(target.start, target.object->size, address, size)) memset(target.shadow + (address - target.start), (int)code, size);
}
