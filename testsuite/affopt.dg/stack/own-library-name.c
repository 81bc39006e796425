// A function is the library's only if a system header says so.
// with: support/own-names.c
// flags: -std=c11
// never: stack
#include "support/scrub.h"
#include <stdio.h>
#include <stdlib.h>

void unlink(char *node);
extern char *unlinked;

__attribute__((noipa)) static void kernel(int n)
{
    char *node = malloc(n);
    node[0] = 'x';
    unlink(node);
}

int main(void)
{
    kernel(4);
    scrub_stack();
    printf("%c\n", *unlinked);
}
