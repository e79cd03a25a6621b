/* faults wild | handled | restored | abort | sent | overflow | thread-overflow | late-overflow */
#include "common.h"

void wild(void);
__asm__(".text\n.globl wild\nwild: movq $1, 64\nret\n");

static void on_fault(int number) { _exit(9); }

static void *overflow(void *depth)
{
    volatile char frame[512] = {0};
    return (char *)overflow((char *)depth + 1) + frame[0];
}

/* Ends the program if a thread has no signal stack, or that of another that still lives. */
static void *check_stack(void *stays)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *taken[200];
    static int count;
    stack_t own;
    pthread_mutex_lock(&lock);
    if (sigaltstack(NULL, &own) || own.ss_flags & SS_DISABLE)
        _exit(1);
    for (int i = 0; i < count; i++)
        if (taken[i] == own.ss_sp)
            _exit(2);
    if (stays)
        taken[count++] = own.ss_sp;
    pthread_mutex_unlock(&lock);
    while (stays)
        pause();
    return NULL;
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
    for (int i = 0; i < 200 && !strcmp(argv[1], "late-overflow"); i++) {
        pthread_create(&thread, NULL, check_stack, &thread);
        pthread_create(&thread, NULL, check_stack, NULL);
        pthread_join(thread, NULL);
    }
    if (strstr(argv[1], "-overflow")) {
        pthread_create(&thread, NULL, overflow, 0);
        pthread_join(thread, NULL);
    }
    wild();
}
