// A running maximum that starts afresh in the inner loop must forget what the rows before it gave.
#include <math.h>
#include <stdio.h>

__attribute__((noipa)) double since_mark(long h, long w, const double *a, const char *mark)
{
    double limit = -INFINITY;
    int found = 0;
    for (long y = 0; y < h; y++)
        for (long i = y * w; i < y * w + w; i++)
            if (mark[i]) {
                limit = -INFINITY;
                found = 0;
            } else if (found) {
                if (fabs(a[i]) > limit)
                    limit = fabs(a[i]);
            } else if (fabs(a[i]) >= limit) {
                limit = fabs(a[i]);
                found = 1;
            }
    return found ? limit : -1;
}

int main(void)
{
    const double a[] = {9, 8, 7, 3, 2, 1};
    const char mark[] = {0, 0, 0, 1, 0, 0};
    printf("%g\n", since_mark(2, 3, a, mark));
}
