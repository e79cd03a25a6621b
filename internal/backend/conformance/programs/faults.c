/* faults wild | handled | restored | abort | sent | overflow | thread-overflow */
#include "common.h"

void wild(void);
__asm__(".text\n.globl wild\nwild: movq $1, 64\nret\n");

static void on_fault(int number) { _exit(9); }

static void *overflow(void *depth)
{
    volatile char frame[512] = {0};
    return (char *)overflow((char *)depth + 1) + frame[0];
}

int main(int argc, char **argv)
{
    pthread_t thread;
    if (!strcmp(argv[1], "handled") || !strcmp(argv[1], "restored")) {
        if (signal(SIGSEGV, on_fault) != SIG_DFL)
            return 1;
    }
    if (!strcmp(argv[1], "restored"))
        signal(SIGSEGV, SIG_DFL);
    if (!strcmp(argv[1], "abort"))
        abort();
    if (!strcmp(argv[1], "sent"))
        raise(SIGSEGV);
    if (!strcmp(argv[1], "overflow"))
        overflow(0);
    if (!strcmp(argv[1], "thread-overflow")) {
        pthread_create(&thread, NULL, overflow, 0);
        pthread_join(thread, NULL);
    }
    wild();
}
