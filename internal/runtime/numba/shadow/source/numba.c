// Comes between compiled code and two functions of Numba's runtime, and gives the adapter a place to stop.

#include "shadow.h"

EXPORTED void (*dap_numba_original_free)(struct meminfo *owner);
EXPORTED void *(*dap_numba_original_box)(struct meminfo **array, void *class, int axis_count, int is_writable, void *dtype);

EXPORTED void dap_numba_free(struct meminfo *owner) {
    forget_accesses(owner);
    dap_numba_original_free(owner);
}

// Python may write to an array that it is given.
EXPORTED void *dap_numba_box(struct meminfo **array, void *class, int axis_count, int is_writable, void *dtype) {
    dap_numba_set_all(*array);
    return dap_numba_original_box(array, class, axis_count, is_writable, dtype);
}

// The agent puts a description here before it calls the function, on which the adapter keeps a trap.
EXPORTED struct {
    const char *text;
    word length;
} dap_numba_typing_error;

EXPORTED void dap_numba_fail_typing(void) { __asm__ volatile("nop"); }
