// GCC specialises a recursive function, and then the clone and the original call each other.
// flags: -fipa-cp-clone -fno-inline --param ipa-cp-eval-threshold=1
// stack-kib: 2048
// want: stack
#include <stdio.h>
#include <stdlib.h>

static volatile int varying = 3, deepest = 10000;

static unsigned walk(int depth, int step, int n)
{
    if (!depth)
        return 0;
    char *text = malloc(n);
    unsigned here = snprintf(text, n, "%d", depth / step) + text[0];
    free(text);
    if (step == 1)
        return here ^ 3 * walk(depth - 1, varying, n);
    return here ^ 5 * walk(depth - 1, 1, n);
}

int main(void)
{
    printf("%u\n", walk(deepest, 1, 10 * varying));
}
