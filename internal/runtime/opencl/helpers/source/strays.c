// What becomes of an access outside its object.
//
// In a plain run it meets whatever happens to lie there. Here that may be our own records, or nothing, so unless
// its effect is known it goes to a place of its own. The kernel can read back what it wrote there, and otherwise reads zeros.

#include "checks.h"

#include <sys/mman.h>

enum { page_size = 4096, stray_count = 1021 };

struct stray {
    word address;
    char room[2 * widest];
};

static bool is_mapped(word address) {
    unsigned char is_resident;
    return !mincore((void *)(address & -page_size), 1, &is_resident);
}

// has_known_effect says whether a stray access would do the same in any plain run: reach a buffer, or more of the host's own array.
bool has_known_effect(const struct checker *checker, struct target target, const struct touch *touch) {
    if (!target.object || target.object->space == private_space || target.object->space == local_space) return false;
    for (const struct object *other = checker->objects; other < checker->objects + checker->ledger->object_count; other++) {
        word whole = other->buffer.whole_size ? other->buffer.whole_size : other->size;
        bool is_buffer = other->pointer && other->space != local_space;
        if (is_buffer && holds(other->start - other->buffer.origin, whole, touch->address, touch->size)) return true;
    }
    bool is_near = touch->address - target.start + page_size < target.object->size + 2 * page_size;
    return target.object->buffer.is_hosts && is_near && is_mapped(touch->address) && is_mapped(touch->address + touch->size - 1);
}

// keep_inner_part does the part of a stray write that lies in its object.
void keep_inner_part(struct checker *checker, struct target target, const struct touch *touch) {
    for (word i = 0; i < touch->size; i++) {
        if (!holds(target.start, target.object->size, touch->address + i, 1)) continue;
        if (touch->value) ((char *)touch->address)[i] = touch->value[i];
        write_shadow(checker, touch->where, target, touch->address + i, 1, NULL);
    }
}

// divert gives the address that a stray access is to use. The target may be unknown.
__attribute__((noinline)) word divert(struct checker *checker, struct target target, const struct touch *touch) {
    bool straddles = target.object && touch->address < target.start + target.object->size && target.start < touch->address + touch->size;
    if (straddles && is_write(touch->access)) keep_inner_part(checker, target, touch);
    if ((straddles && !touch->value) || has_known_effect(checker, target, touch)) return touch->address;
    if (!checker->strays && !(checker->strays = calloc(stray_count, sizeof *checker->strays))) return touch->address;
    struct stray *stray = &checker->strays[touch->address % stray_count];
    if (stray->address != touch->address) *stray = (struct stray){.address = touch->address};
    return ((word)stray->room + widest - 1) & -widest;
}
