/* Two threads that wait for ever. The main one does so at a known instruction. */
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

static void *wait_for_ever(void *unused)
{
    pause();
    return unused;
}

int main(void)
{
    pthread_t other;
    pthread_create(&other, NULL, wait_for_ever, NULL);
    __asm__ volatile(".globl done\ndone: syscall" : : "a"(SYS_pause) : "rcx", "r11");
    return 0;
}
