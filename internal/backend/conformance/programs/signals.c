/* signals main | worker: that thread calls hit until told to quit, and three others idle.
   The exit status is 1 if another thread than the main one has handled a signal that was sent to the process,
   and 2 if a signal has come without its sender or its value. */
#include "common.h"

volatile long is_ready, handled;
static volatile int status;
static volatile int next_value;

static void on_signal(int number, siginfo_t *info, void *context)
{
    if (number != SIGRTMIN && gettid() != getpid())
        status |= 1;
    if (number == SIGRTMIN ? info->si_code != SI_QUEUE || info->si_value.sival_int != next_value++
                           : info->si_code != SI_USER || info->si_pid != getppid())
        status |= 2;
    __atomic_add_fetch(&handled, 1, __ATOMIC_SEQ_CST);
}

static void *spin(void *unused)
{
    while (!quit)
        hit(0);
    return NULL;
}

static void *idle(void *unused)
{
    for (;;)
        pause();
}

int main(int argc, char **argv)
{
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
    int numbers[] = {SIGINT, SIGALRM, SIGTERM, SIGRTMIN};
    for (int i = 0; i < 4; i++)
        sigaction(numbers[i], &action, NULL);

    /* Only one thread takes the queued signals, so that their order is certain. */
    sigset_t queued;
    sigemptyset(&queued);
    sigaddset(&queued, SIGRTMIN);
    pthread_t worker = 0, idler;
    if (!strcmp(argv[1], "worker"))
        pthread_create(&worker, NULL, spin, NULL);
    pthread_sigmask(SIG_BLOCK, &queued, NULL);
    for (int i = 0; i < 3; i++)
        pthread_create(&idler, NULL, idle, NULL);
    is_ready = 1;
    if (worker) {
        pthread_join(worker, NULL);
    } else {
        pthread_sigmask(SIG_UNBLOCK, &queued, NULL);
        spin(NULL);
    }
    return status;
}
