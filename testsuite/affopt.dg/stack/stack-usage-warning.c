// An alloca would make the function's stack usage unbounded in GCC's eyes.
// flags: -Wstack-usage=4000 -Werror
// expect: compiles
#include <stdlib.h>

int unknown(int);

int kernel(int n)
{
    int *buffer = calloc(n, sizeof *buffer); // remark: stack flag
    for (int i = 1; i < n; i++)
        buffer[i] = buffer[i / 2] + i;
    int last = buffer[n - 1];
    free(buffer);
    return unknown(last) + 1;
}
