// A small struct needs no memory.
// proved: stack
// at-most: heap-calls 0.01
#include <stdio.h>
#include <stdlib.h>

struct extent {
    double least, most, sum;
    long count;
};

__attribute__((noipa)) static double spread(const double *x, int n)
{
    struct extent *e = calloc(1, sizeof *e); // remark: 32 bytes to registers
    if (!e)
        abort();
    for (int i = 0; i < n; i++) {
        if (x[i] < e->least)
            e->least = x[i];
        if (x[i] > e->most)
            e->most = x[i];
        e->sum += x[i];
        e->count++;
    }
    double result = e->most - e->least + e->sum / (double)e->count;
    free(e);
    return result;
}

int main(void)
{
    static const double x[] = {1.5, -2, 7, 0.25};
    double total = 0;
    for (int i = 0; i < 1000; i++)
        total += spread(x, 1 + i % 4);
    printf("%a\n", total);
}
