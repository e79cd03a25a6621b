/* stores vector | string | bytes | protect: writes to cells as compilers and C libraries do, then plainly. */
#include <emmintrin.h>
#include <string.h>
#include <sys/mman.h>

volatile long cells[512] __attribute__((aligned(4096)));

__attribute__((noinline)) void done(void) { __asm__ volatile(""); }

int main(int argc, char **argv)
{
    void *start = (void *)cells;
    long count = 512;
    if (!strcmp(argv[1], "vector"))
        _mm_store_si128(start, _mm_set1_epi64x(7));
    if (!strcmp(argv[1], "string"))
        __asm__ volatile("rep stosq" : "+D"(start), "+c"(count) : "a"(7L) : "memory");
    if (!strcmp(argv[1], "bytes")) { /* backwards, no processor groups the bytes */
        long from[2] = {7, 7};
        char *last = (char *)start + 15, *source = (char *)from + 15;
        count = sizeof from;
        __asm__ volatile("std; rep movsb; cld" : "+D"(last), "+S"(source), "+c"(count) : : "memory");
    }
    cells[1] = 9;
    if (!strcmp(argv[1], "protect"))
        mprotect(start, sizeof cells, PROT_NONE);
    done();
    return 0;
}
