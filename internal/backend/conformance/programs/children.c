/* children fork | vfork | spawn | system: a child runs trapped code; its status becomes ours
   children exec | exec-threads | exec-worker | exec-missing: become "children leaf" */
#include "common.h"

static char *leaf[] = {"/proc/self/exe", "leaf", NULL};

static void *idle(void *unused) { for (;;) pause(); }
static void *replace(void *unused) { execv(leaf[0], leaf); abort(); }

static int run_child(const char *how)
{
    int status = -1;
    pid_t child;
    if (!strcmp(how, "system"))
        return WEXITSTATUS(system("exit 42"));
    if (!strcmp(how, "spawn")) {
        posix_spawn(&child, leaf[0], NULL, NULL, leaf, environ);
    } else if ((child = strcmp(how, "fork") ? vfork() : fork()) == 0) {
        hit(0);
        replace(NULL);
    }
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

int main(int argc, char **argv)
{
    const char *how = argv[1];
    pthread_t thread;
    int status = 42;
    hit(0);
    if (!strcmp(how, "leaf"))
        return status;
    if (!strcmp(how, "exec"))
        replace(NULL);
    pthread_create(&thread, NULL, idle, NULL);
    if (!strcmp(how, "exec-threads"))
        replace(NULL);
    if (!strcmp(how, "exec-worker")) {
        pthread_create(&thread, NULL, replace, NULL);
        idle(NULL);
    }
    if (!strcmp(how, "exec-missing"))
        execv("/no/such/program", leaf);
    else
        status = run_child(how);
    hit(0);
    return status;
}
