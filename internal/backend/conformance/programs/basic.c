/* basic exit N | raise N | echo | handler | sleep | fault | handled-fault | indirect */
#include "common.h"

static void on_signal(int number) { hit(number); }

static void on_fault(int number) { _exit(9); }
void (*volatile indirect)(void) = abort;
void wild(void);
__asm__(".text\n.globl wild\nwild: movq $1, 64\nret\n");

int main(int argc, char **argv)
{
    char line[64] = "", directory[512];
    if (!strcmp(argv[1], "echo")) {
        printf("%s|%s|%s|%s", argv[2], getenv("GREETING"), getcwd(directory, sizeof directory),
               fgets(line, sizeof line, stdin));
        fputs("to stderr", stderr);
        return 0;
    }
    if (!strcmp(argv[1], "handler")) {
        signal(SIGUSR1, on_signal);
        raise(SIGUSR1);
        return calls;
    }
    if (strstr(argv[1], "fault")) {
        if (argv[1][0] == 'h')
            signal(SIGSEGV, on_fault);
        done();
        wild();
    }
    if (!strcmp(argv[1], "indirect")) {
        indirect();
        return 0;
    }
    if (!strcmp(argv[1], "sleep")) {
        while (!quit)
            usleep(1000);
        return 7;
    }
    for (long i = 1; i <= 3; i++)
        hit(i);
    if (!strcmp(argv[1], "raise"))
        raise(atoi(argv[2]));
    return atoi(argv[2]);
}
