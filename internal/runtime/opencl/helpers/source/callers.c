// Who has called OpenCL, which tells where a buffer was made.

#include "layer.h"

#include <dlfcn.h>
#include <execinfo.h>

static struct {
    void *(*own_thread)(void), *(*frame)(void), *(*back)(void *), *(*code)(void *), *(*attribute)(void *, const char *);
    int (*holds_lock)(void), (*line)(void *);
    const char *(*text)(void *);
    void (*retain)(void *), (*release)(void *), (*clear_error)(void);
    bool is_there;
} python;

static void find_python(void) {
    python.is_there = true;
#define FIND(field, name) python.is_there &= (python.field = dlsym(RTLD_DEFAULT, name)) != NULL
    FIND(own_thread, "PyGILState_GetThisThreadState");
    FIND(holds_lock, "PyGILState_Check");
    FIND(frame, "PyEval_GetFrame");
    FIND(back, "PyFrame_GetBack");
    FIND(code, "PyFrame_GetCode");
    FIND(line, "PyFrame_GetLineNumber");
    FIND(attribute, "PyObject_GetAttrString");
    FIND(text, "PyUnicode_AsUTF8");
    FIND(retain, "Py_IncRef");
    FIND(release, "Py_DecRef");
    FIND(clear_error, "PyErr_Clear");
    dlerror(); // the program must not find our failure there
}

static const char *keep_copy(const char *text) {
    pthread_mutex_lock(&lock);
    const char *kept = keep(text ? strdup(text) : NULL);
    pthread_mutex_unlock(&lock);
    return kept;
}

static const char *text_of(void *frame, const char *name) {
    void *code = python.code(frame), *attribute = python.attribute(code, name);
    const char *text = attribute ? python.text(attribute) : NULL;
    if (!text) python.clear_error();
    text = keep_copy(text);
    python.release(attribute);
    python.release(code);
    return text;
}

// find_python_caller gives the innermost line that is not in an installed package.
static struct place find_python_caller(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct place place = {0};
    pthread_once(&once, find_python);
    if (!python.is_there || !python.own_thread() || !python.holds_lock()) return place;
    void *frame = python.frame();
    python.retain(frame);
    while (frame) {
        const char *file = text_of(frame, "co_filename");
        bool is_users = !strstr(file, "-packages/") && *file != '<';
        if (is_users) place = (struct place){file, text_of(frame, "co_name"), (word)python.line(frame), 0};
        void *outer = is_users ? NULL : python.back(frame);
        python.release(frame);
        frame = outer;
    }
    return place;
}

// The lock must not be held.
struct place find_caller(void) {
    void *addresses[8];
    Dl_info own, caller;
    int count = dladdr(find_caller, &own) ? backtrace(addresses, sizeof addresses / sizeof *addresses) : 0;
    for (int i = 0; i < count && dladdr(addresses[i], &caller); i++) {
        if (caller.dli_fbase == own.dli_fbase || strstr(caller.dli_fname, "libOpenCL")) continue;
        return strstr(caller.dli_fname, "/pyopencl/") ? find_python_caller() : (struct place){.address = (word)addresses[i]};
    }
    return (struct place){0};
}
