// What makes a library into a program. glibc's own start-up files would tie it to the version that it was built with.

#include <stdlib.h>

__attribute__((used, section(".interp"))) static const char loader[] = "/lib64/ld-linux-x86-64.so.2";

int main(int count, char **words);

__attribute__((used)) static void start(long *stack) { exit(main((int)stack[0], (char **)(stack + 1))); }

__asm__(".globl _start\n"
        "_start:\n"
        "    xor %ebp, %ebp\n"
        "    mov %rsp, %rdi\n"
        "    and $-16, %rsp\n"
        "    call start\n");
