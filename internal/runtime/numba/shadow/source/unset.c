// Follows which bytes of an array from np.empty have been written.
//
// Such an array is known by its destructor, which is ours. The compiled code tests and sets single elements itself.

#include <stdlib.h>
#include <string.h>

#include "shadow.h"

static const size_t largest_array = (size_t)4 << 30;

struct tracker {
    word distance; // from each byte to its flag
    word made_at, epoch;
    void (*destructor)(void *data, size_t size, void *context);
    void *context;
    char flags[];
};

// An array of an earlier epoch may have been written where we could not see.
static word epoch;

static void destroy(void *data, size_t size, void *context) {
    struct tracker *tracker = context;
    if (tracker->destructor)
        tracker->destructor(data, size, tracker->context);
    free(tracker);
}

// The same under another address. The flags stay until the array goes, as another thread may be at them.
EXPORTED void dap_numba_destroy_tracked(void *data, size_t size, void *context) { destroy(data, size, context); }

static struct tracker *tracker_of(const struct meminfo *owner) {
    return owner && owner->destructor == dap_numba_destroy_tracked ? owner->context : NULL;
}

EXPORTED void dap_numba_track(struct meminfo *owner, word spot) {
    if (!owner || owner->size == 0 || tracker_of(owner))
        return;
    struct tracker *tracker = owner->size <= largest_array ? calloc(1, sizeof *tracker + owner->size) : NULL;
    if (!tracker) {
        dap_numba_note(array_too_large);
        return;
    }
    *tracker = (struct tracker){(word)tracker->flags - (word)owner->data, spot, epoch, owner->destructor, owner->context};
    owner->context = tracker;
    owner->destructor = dap_numba_destroy_tracked;
}

void dap_numba_set_all(struct meminfo *owner) {
    if (tracker_of(owner))
        owner->destructor = destroy;
}

EXPORTED void dap_numba_set_every_array(void) { epoch++; }

// Gives where an array with a flag that is down was made, or 0 if its flags cannot be trusted.
EXPORTED word dap_numba_origin(struct meminfo *owner) {
    const struct tracker *tracker = tracker_of(owner);
    if (tracker && tracker->epoch == epoch)
        return tracker->made_at;
    dap_numba_set_all(owner);
    return 0;
}

// A view that was taken out of bounds has no flags.
static bool is_within_owner(const struct region *region, word address, int64_t count, int64_t stride) {
    word first = address - (word)region->owner->data, last = first + (count - 1) * stride;
    word room = region->owner->size;
    return first < room && last < room && first + region->item_size <= room && last + region->item_size <= room;
}

static int64_t set_row(const struct region *region, word address, int64_t count, int64_t stride, void *context) {
    if (!is_within_owner(region, address, count, stride))
        return -1;
    char *flags = (char *)(address + ((struct tracker *)context)->distance);
    if (stride == (int64_t)region->item_size)
        memset(flags, 1, count * stride);
    else
        for (int64_t i = 0; i < count; i++)
            memset(flags + i * stride, 1, region->item_size);
    return -1;
}

EXPORTED void dap_numba_set_region(const struct region *region) {
    struct tracker *tracker = tracker_of(region->owner);
    if (tracker)
        visit(region, set_row, tracker);
}

static int64_t test_row(const struct region *region, word address, int64_t count, int64_t stride, void *context) {
    if (!is_within_owner(region, address, count, stride))
        return -1;
    const char *flags = (char *)(address + ((struct tracker *)context)->distance);
    for (int64_t i = 0; i < count; i++)
        if (!flags[i * stride])
            return i;
    return -1;
}

// Gives the array's origin if any of the elements is unset.
EXPORTED word dap_numba_find_unset(const struct region *region) {
    struct tracker *tracker = tracker_of(region->owner);
    return tracker && visit(region, test_row, tracker) ? dap_numba_origin(region->owner) : 0;
}
