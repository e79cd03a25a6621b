// What a work-group of a debug build needs, whether it runs in the program or in a replay.

#include <stdint.h>

typedef uint64_t word;

// The start of PoCL's context, which is the same in every version.
struct context {
    word group_count[3], offset[3], local_size[3];
};

typedef void (*group_function)(void **arguments, struct context *context, word x, word y, word z);

struct extent {
    word start, end;
};

// The start of a group's area. After it come the kernel's __local variables, and each work-item's record.
struct header {
    word position; // the work-item that runs, and where it is
    // Compiled conditions read these.
    word first_id[3], group[3], local_size[3], group_count[3], offset[3], global_size[3], dimensions;
    word extent_count;
    struct extent *extents;
    // A work-item copies this to its record when it starts, which tells its values from an earlier group's.
    word serial;
};
