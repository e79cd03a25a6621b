// Finds two iterations of a prange loop that touch the same data.
//
// The loop runs on one thread. Each access leaves a stamp: the number of its iteration over that of its spot.
// Iterations are numbered on from one loop to the next, so the stamps of earlier loops need no clearing.

#include "shadow.h"

// The first read is enough: if it was this iteration's, no earlier one has read.
struct cell {
    word last_write, first_read;
};

// One loop is followed at a time. The compiled code reads the first three fields, and advances the third.
struct loop {
    word thread;
    word base, floor; // the least stamps of the loop, and of this iteration
    int64_t first_index;
    bool is_excused;
};
extern EXPORTED struct loop dap_numba_loop;

// Stamps a cell. If it is a race, the details say with what.
bool touch_cell(struct cell *cell, word spot, bool writes);

// Gives null if the shadow has no more room.
struct cell *cell_at(word address, word size);
void release_cells(void);
void release_members(void);
