// What a checked build calls as it runs. Package checkedbuild plants the calls, and writes the ledger.
//
// A checked launch runs its groups in order on one thread, so its findings are the same on every run.
// Each call begins with where it is: the work-item in the upper half of a word, and a checkpoint's number in the lower.

#include "layer.h"

// In the order of package check's bits.
enum check { race, bounds, uninitialized, barrier, most_checks = 8 };

enum space { private_space, local_space, constant_space, global_space };

// A shadow has a byte for each byte of a value. Below unset it means set, and a pointer's then spell its object's number.
// From unset it names the origin of memory that was never set, and from computed a first use of such memory.
enum { unset = 0x80, computed = 0xc0, first_use_count = 0x40 };

// A variable, or the memory that a parameter points to.
struct planned_object {
    word space, parameter, offset, size;
    word origin; // the byte that its shadow has while it is not set
    word is_const;
};

// What the checks could not see.
enum gap { past_the_limit = 1, unknown_size = 2, shared_virtual_memory = 4, interrupted = 8 };

// The ledger is a file that is mapped shared, so it outlasts the process.
struct ledger {
    word object_count, checkpoint_count;
    word follows_memory, has_sub_groups;
    word launches, gaps;
    struct planned_object objects[]; // and then most_checks counts for each checkpoint
};

enum access {
    reads,
    polls,  // a read that may be meant to see what others do atomically
    writes, // with its value and its shadow in the exchange
    fills,
    loads_atomically,
    stores_atomically,
    updates_atomically,
};

static inline bool is_write(enum access access) { return access != reads && access != polls && access != loads_atomically; }

// The size of the largest value.
enum { widest = 128 };

// An access to memory.
struct touch {
    word where, address, size;
    enum access access;
    bool is_by_group;  // as an asynchronous copy is
    const char *value; // what is to be written, if that is known
};

// Why a report was made, where its check has several reasons.
enum reason { ordinary, other_group, no_fence, inner_index, accumulates, decides, addresses, escapes, awaited, headed, absent };

// What the adapter reads at dap_numba_found.
struct report {
    word check, where, reason, access;
    word object, offset, size; // the offset is from the object's pointer
    word before, after;        // how much of the object lies on each side of that pointer
    word other_where, other_group, other_access;
    word origin;
    word operands[2];
    struct place made;
};

struct object {
    enum space space;
    unsigned char origin;
    bool can_race;
    char *pointer;
    word start, size;      // a private one starts at an offset in each record
    unsigned char *shadow; // for local memory
    struct buffer buffer;
};

// An object, as one work-item has it.
struct target {
    struct object *object;
    word start;
    unsigned char *shadow;
};

struct item {
    uint32_t released, acquired, waited; // times
    uint32_t branch, intended_block; // of its last fork
    bool is_branching;
    word blame;
};

// A work-item's read of memory that was never set. Its shadow does not say which element that was.
struct unset_read {
    word reader; // 1 more than the work-item's place in the launch
    word offset;
};

struct checker {
    struct worker *worker;
    struct build *build;
    struct ledger *ledger;
    word item_count, group;
    struct object *objects;
    struct item *items;
    unsigned char *private_shadows;
    // Once its work-items have parted at a barrier, what a group does means nothing.
    bool has_parted;

    struct {
        uint32_t checkpoint;
        unsigned char origin;
        struct unset_read read;
    } first_uses[first_use_count];
    struct unset_read last_reads[computed - unset]; // by origin
    struct {
        word index, length;
    } wrong_index; // of the access that comes next

    word arrivals, first_arrival, fences;
    struct history *history;
    struct stray *strays;
};

// It is null while a checked build runs unchecked.
extern __thread __attribute__((tls_model("initial-exec"))) struct checker *own_checker;

static inline word item_of(word where) { return where >> 32; }

static inline bool holds(word start, word length, word address, word size) { return size <= length && address - start <= length - size; }

static inline bool is_on(enum check check) { return atomic_load_explicit(&dap_numba_state.checks, memory_order_relaxed) >> check & 1; }

// checker.c
void report(struct checker *checker, struct report report);
struct report about(const struct checker *checker, word where, struct target target, word address, word size);
struct target find_target(const struct checker *checker, word where, word address, word provenance);

// unset.c
void read_shadow(struct checker *checker, word where, struct target target, word address, word size, unsigned char *shadow);
void write_shadow(struct checker *checker, word where, struct target target, word address, word size, const unsigned char *shadow);
void report_unset(struct checker *checker, struct report found, unsigned char code);

// strays.c
word divert(struct checker *checker, struct target target, const struct touch *touch);
bool has_known_effect(const struct checker *checker, struct target target, const struct touch *touch);
void keep_inner_part(struct checker *checker, struct target target, const struct touch *touch);

// races.c
struct history *begin_history(word group_count);
void end_history(struct history *history);
void note_group(struct checker *checker);
void note_barrier(struct checker *checker);
void note_atomic(struct checker *checker, word where, bool releases, bool acquires);
void note_wait(struct checker *checker, word where);
bool note_touch(struct checker *checker, struct target target, const struct touch *touch);
