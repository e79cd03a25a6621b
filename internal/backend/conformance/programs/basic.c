/* basic exit N | raise N | echo | handler | sleep | indirect */
#include "common.h"

static void on_signal(int number) { hit(number); }

void (*volatile indirect)(void) = abort;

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
