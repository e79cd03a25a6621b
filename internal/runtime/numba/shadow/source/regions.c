// Goes through part of an array, a row at a time.

#include <string.h>

#include "shadow.h"

struct walk {
    const struct region *region;
    visitor *visit_row;
    void *context;
    bool has_found;
    int64_t indexes[most_axes];
};

static void visit_axis(struct walk *walk, word axis, word address) {
    const struct region *region = walk->region;
    int64_t start = region->axes[axis].start, step = region->axes[axis].step;
    int64_t count = region->axes[axis].count, stride = region->axes[axis].stride;
    if (axis + 1 < region->axis_count) {
        for (int64_t i = 0; i < count; i++) {
            walk->indexes[axis] = start + i * step;
            visit_axis(walk, axis + 1, address + walk->indexes[axis] * stride);
        }
        return;
    }
    int64_t at = count > 0 ? walk->visit_row(region, address + start * stride, count, step * stride, walk->context) : -1;
    if (at >= 0 && !walk->has_found) {
        walk->has_found = true;
        walk->indexes[axis] = start + at * step;
        memcpy(details.indexes, walk->indexes, region->axis_count * sizeof *walk->indexes);
    }
}

bool visit(const struct region *region, visitor *visit_row, void *context) {
    if (region->axis_count == 0)
        return visit_row(region, region->data, 1, 0, context) >= 0;
    struct walk walk;
    walk.region = region;
    walk.visit_row = visit_row;
    walk.context = context;
    walk.has_found = false;
    visit_axis(&walk, 0, region->data);
    return walk.has_found;
}
