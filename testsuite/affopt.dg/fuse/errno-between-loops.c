// Square roots can only set EDOM, so they may mix; a store to errno must stay between them.
// flags: -lm
// args: cost-model=unlimited
#include <errno.h>
#include <math.h>
#include "../support/arena.h"

static double x[9001], y[9001];

KERNEL int both(int n)
{
    for (int i = 0; i < n; i++)
        y[i] = sqrt(x[i]);
    for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
        x[i] = sqrt(y[i] + 1);
    return errno;
}

KERNEL int cleared(int n)
{
    for (int i = 0; i < n; i++)
        y[i] = sqrt(x[i]);
    errno = 0;
    for (int i = 0; i < n; i++)
        x[i] = y[i] > 0 ? y[i] : 0;
    return errno;
}

int main(void)
{
    LENGTHS((errno = 0, x[0] = -1, A[0] = both(n)));
    LENGTHS((x[0] = -1, A[0] = cleared(n)));
}
