// __builtin_apply hands on a parameter that the function never mentions.
// never: stack
#include "support/scrub.h"
#include <stdio.h>
#include <stdlib.h>

static char *kept;

__attribute__((noipa)) static void keep(char *text) { kept = text; }

__attribute__((noinline, noclone)) void forward(char *text)
{
    __builtin_apply((void (*)())keep, __builtin_apply_args(), 16);
}

__attribute__((noipa)) static void kernel(int n)
{
    char *text = malloc(32);
    snprintf(text, 32, "text %d", n);
    forward(text);
}

int main(void)
{
    kernel(1);
    scrub_stack();
    puts(kept);
    return 0;
}
