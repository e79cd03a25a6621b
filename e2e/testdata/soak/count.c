/* Threads come and go, and abort if a debugger has made them miss or repeat an instruction. */
#include <pthread.h>
#include <stdlib.h>

static void *count(void *unused)
{
    long total = 0;
    for (long i = 0; i < 100000; i++) {
        long twice = 2 * i;
        total += twice; // @here
    }
    if (total != 9999900000)
        abort();
    return NULL;
}

int main(void)
{
    for (pthread_t threads[3];;) {
        for (int i = 0; i < 3; i++)
            pthread_create(&threads[i], NULL, count, NULL);
        for (int i = 0; i < 3; i++)
            pthread_join(threads[i], NULL);
    }
}
