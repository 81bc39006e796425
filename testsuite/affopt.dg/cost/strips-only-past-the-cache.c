// While the data stays in cache, the loops run whole.
// levels: -O3
// remark: optimized: affopt-forward: .*rolling buffer
// at-most: instructions 1.01
#include <stdio.h>
#include <stdlib.h>

__attribute__((noipa)) void smooth(int n, const float *x, float *y)
{
    float *t = malloc(n * sizeof *t);
    for (int i = 0; i < n; i++)
        t[i] = 1 + x[i] * x[i];
    for (int i = 2; i < n - 2; i++)
        y[i] = t[i - 2] + t[i + 2] + 2 * (t[i - 1] + t[i + 1]) + 3 * t[i];
    free(t);
}

int main(void)
{
    static float x[1500] = {1, 2, 3, 4, 5}, y[1500];
    for (int call = 0; call < 2000; call++)
        smooth(1500, x, y);
    printf("%a\n", y[3]);
}
