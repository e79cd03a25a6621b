// What checked Numba code calls as it runs. The agent's checks/library.py loads it, and its checks have the same constants.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))

typedef uint64_t word;

// Numba's header of an allocation.
struct meminfo {
    size_t references;
    void (*destructor)(void *data, size_t size, void *context);
    void *context;
    char *data;
    size_t size;
};

// A spot numbers something that the agent has described to the adapter, such as a line or an access.
enum { spot_bits = 20, most_axes = 64 };

// What a finding's message is made from.
struct details {
    word iteration, other_iteration, other_spot;
    int64_t indexes[most_axes];
    word values[64]; // the compiled code's own
};
extern __thread struct details details;

// The first spots stand for what the checks have had to leave out.
enum gap { no_gap, concurrent_loops, shadow_is_full, foreign_memory, array_too_large };
EXPORTED void dap_numba_note(word spot);

// Some of an array's elements.
struct region {
    struct meminfo *owner;
    word data, item_size, axis_count;
    struct {
        int64_t start, step, count, stride;
    } axes[];
};

// It takes evenly spaced elements, and gives the position of the first that is at fault, or -1.
typedef int64_t visitor(const struct region *region, word address, int64_t count, int64_t stride, void *context);

// Visits every element, and leaves the indexes of the first that is at fault in the details.
bool visit(const struct region *region, visitor *visit_row, void *context);

void forget_accesses(const struct meminfo *owner);
EXPORTED void dap_numba_set_all(struct meminfo *owner);
