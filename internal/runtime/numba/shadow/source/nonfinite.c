// Searches floats for NaNs and infinities.

#include <math.h>
#include <string.h>

#include "shadow.h"

enum { nans = 1, infinities = 2 };

struct search {
    word float_size, wanted;
};

static bool is_wanted(const struct search *search, word address) {
    float single;
    double number;
    if (search->float_size == sizeof single) {
        memcpy(&single, (void *)address, sizeof single);
        number = single;
    } else {
        memcpy(&number, (void *)address, sizeof number);
    }
    return ((search->wanted & nans) && isnan(number)) || ((search->wanted & infinities) && isinf(number));
}

static int64_t search_row(const struct region *region, word address, int64_t count, int64_t stride, void *context) {
    const struct search *search = context;
    for (int64_t i = 0; i < count; i++)
        for (word part = 0; part < region->item_size; part += search->float_size)
            if (is_wanted(search, address + i * stride + part))
                return i;
    return -1;
}

EXPORTED word dap_numba_has_nonfinite(const struct region *region, word float_size, word wanted) {
    // A call that has raised an exception gives an array with no data.
    return region->data && visit(region, search_row, &(struct search){float_size, wanted});
}
