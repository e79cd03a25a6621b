#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

volatile long calls; /* the program's own count of calls to hit */
volatile long quit;  /* set by the debugger */

/* In assembly, so that hit starts with a one-byte instruction and after_push follows it. */
void hit(long argument);
__asm__(".text\n"
        ".globl hit, after_push\n"
        "hit: push %rbx\n"
        "after_push: lock incq calls(%rip)\n"
        "  pop %rbx\n"
        "  ret\n");

__attribute__((noinline)) void done(void) { __asm__ volatile(""); }
