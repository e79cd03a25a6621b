// How the OpenCL loader takes up the layer.

#include "layer.h"

extern char **environ;

EXPORTED struct state dap_numba_state = {.version = layout_version, .environment = &environ};
const cl_icd_dispatch *next;
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

EXPORTED cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *size_out) {
    cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION || (value && size < sizeof version)) return CL_INVALID_VALUE;
    if (value) memcpy(value, &version, sizeof version);
    if (size_out) *size_out = sizeof version;
    return CL_SUCCESS;
}

EXPORTED cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_out, const cl_icd_dispatch **table_out) {
    static cl_icd_dispatch table;
    const cl_uint known = sizeof table / sizeof(void *);
    if (next || count < known) return CL_INVALID_VALUE;
    next = target;
    table = *target;
    follow_objects(&table);
    follow_launches(&table);
    follow_contents(&table);
    *count_out = known;
    *table_out = &table;
    return CL_SUCCESS;
}
