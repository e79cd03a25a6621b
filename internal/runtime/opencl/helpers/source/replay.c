// The replay runs one work-group of a debug build, in a process of its own, on a copy of the program's
// memory. It fetches each page from the adapter when the kernel first touches it, to the same address.
//
// Arguments: LIBRARY SYMBOL AREA_SIZE ARGUMENTS CONTEXT X Y Z MILLISECONDS. It runs for so much processor
// time, or up to its first fault.
//
// It writes reports of two words, a kind and an address, to descriptor 3. A request for a page is answered on the
// standard input with a byte, and the page unless that is 0. After any other report come the area's
// address, and then its contents.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include "group.h"
#include "start.h"

enum { page_size = 4096, reports = 3 };

// The other kinds are the numbers of signals.
enum { page_wanted = 1000, finished };

static struct header *area;
static word area_size;

__attribute__((visibility("default"))) struct header *dap_numba_area(void) { return area; }

static void transfer(ssize_t (*move)(), int descriptor, void *start, size_t size) {
    for (char *at = start, *end = at + size; at < end;) {
        ssize_t moved = move(descriptor, at, (size_t)(end - at));
        if (moved <= 0) _exit(1);
        at += moved;
    }
}

static void report(word kind, word address) { transfer(write, reports, (word[]){kind, address}, 2 * sizeof(word)); }

static _Noreturn void end(word kind, word address) {
    report(kind, address);
    transfer(write, reports, &area, sizeof area);
    transfer(write, reports, area, area_size);
    _exit(0);
}

static int fetch(word page) {
    char exists;
    report(page_wanted, page);
    transfer(read, STDIN_FILENO, &exists, 1);
    if (!exists) return 0;
    if (mmap((void *)page, page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED) _exit(1);
    transfer(read, STDIN_FILENO, (void *)page, page_size);
    return 1;
}

static void handle(int signal, siginfo_t *information, void *unused) {
    word address = (word)information->si_addr;
    if (signal != SIGSEGV || information->si_code != SEGV_MAPERR || !fetch(address & -page_size)) end((word)signal, address);
}

static void catch_signals(void) {
    static char stack[1 << 16];
    struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (const int *signal = (int[]){SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGVTALRM, 0}; *signal; signal++) sigaction(*signal, &action, NULL);
}

int main(int count, char **words) {
    word numbers[7];
    for (int i = 0; i < 7; i++) numbers[i] = strtoull(words[3 + i], NULL, 10);
    void *library = dlopen(words[1], RTLD_NOW);
    group_function function = library ? dlsym(library, words[2]) : NULL;
    area_size = numbers[0];
    area = mmap(NULL, area_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!function || area == MAP_FAILED) return 1;
    area->serial = 1;
    catch_signals();
    struct timeval limit = {.tv_sec = (time_t)(numbers[6] / 1000), .tv_usec = (suseconds_t)(numbers[6] % 1000 * 1000)};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = limit}, NULL);
    function((void **)numbers[1], (struct context *)numbers[2], numbers[3], numbers[4], numbers[5]);
    end(finished, 0);
}
