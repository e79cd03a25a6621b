/* threads waves: 20 waves of 16 threads, which end at different times, call hit
   threads churn: hit is called 200 times while threads are created nonstop
   threads spin:  3 threads call hit until told to quit
   threads suspend N: the same, until the program has sent itself signal N
   threads crowd: one of 200 threads ends the program as soon as it is told to quit
   threads orphan: a thread joins the main one, which leaves by pthread_exit, and then calls hit */
#include "common.h"

static void *some(void *count)
{
    for (long i = 0; i < (long)count; i++)
        hit(i);
    return NULL;
}

static void *spin(void *unused)
{
    while (!quit)
        hit(0);
    return NULL;
}

static void *churn(void *unused)
{
    for (pthread_t thread; !quit; pthread_join(thread, NULL))
        pthread_create(&thread, NULL, some, 0);
    return NULL;
}

static void *idle(void *unused)
{
    for (;;)
        pause();
}

static void *leave(void *unused)
{
    spin(NULL);
    _exit(0);
}

static void *outlive(void *main_thread)
{
    pthread_join((pthread_t)main_thread, NULL);
    some((void *)5);
    done();
    return NULL;
}

static void start(pthread_t *threads, long count, void *(*work)(void *))
{
    for (long i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, work, (void *)(i % 5));
}

static void join(pthread_t *threads, int count)
{
    while (count--)
        pthread_join(threads[count], NULL);
}

int main(int argc, char **argv)
{
    pthread_t threads[16];
    if (!strcmp(argv[1], "waves")) {
        for (int wave = 0; wave < 20; wave++) {
            start(threads, 16, some);
            join(threads, 16);
        }
    } else if (!strcmp(argv[1], "churn")) {
        start(threads, 3, churn);
        some((void *)200);
        quit = 1;
        join(threads, 3);
    } else if (!strcmp(argv[1], "orphan")) {
        pthread_create(threads, NULL, outlive, (void *)pthread_self());
        pthread_exit(NULL);
    } else if (!strcmp(argv[1], "crowd")) {
        for (int i = 0; i < 198; i++)
            start(threads, 1, idle);
        start(threads, 1, leave);
        join(threads, 1);
    } else {
        start(threads, 3, spin);
        if (!strcmp(argv[1], "suspend")) {
            kill(getpid(), atoi(argv[2]));
            quit = 1;
        }
        join(threads, 3);
    }
    done();
    return 0;
}
