// Counts each spot in a file that is mapped shared, so that the counts outlast the process.

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "shadow.h"

enum { spot_count = 1 << spot_bits };

__thread struct details details;

static word *counts;
static bool *has_stopped;

// A forked child calls this again, to count for itself.
EXPORTED bool dap_numba_open_ledger(const char *path) {
    size_t size = spot_count * sizeof *counts;
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0644);
    bool has_file = file >= 0 && ftruncate(file, size) == 0;
    int flags = (has_file ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS) | (counts ? MAP_FIXED : 0);
    void *mapped = mmap(counts, size, PROT_READ | PROT_WRITE, flags, has_file ? file : -1, 0);
    void *stopped = has_stopped ?: mmap(NULL, spot_count, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (file >= 0)
        close(file);
    if (mapped == MAP_FAILED || stopped == MAP_FAILED)
        return false;
    counts = mapped;
    has_stopped = stopped;
    return true;
}

EXPORTED void dap_numba_note(word spot) {
    if (!counts[spot])
        counts[spot] = 1;
}

// Gives the details to be completed if the program is to stop, which it does once for each spot.
EXPORTED struct details *dap_numba_count(word spot, word is_wanted) {
    __atomic_fetch_add(&counts[spot], 1, __ATOMIC_RELAXED);
    if (!is_wanted || has_stopped[spot])
        return NULL;
    has_stopped[spot] = true;
    return &details;
}
