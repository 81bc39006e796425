// On the x87 a store to a buffer rounds, and so does the spill around a call to the allocator.
// flags: -mfpmath=387 -fno-tree-vectorize
#include <stdio.h>
#include <stdlib.h>

__attribute__((noipa)) static float accumulated(const float *x, int n)
{
    float *sum = calloc(1, sizeof *sum); // remark: missed: affopt-stack: .*x87
    for (int i = 0; i < n; i++)
        *sum += x[i] / 3;
    float result = *sum;
    free(sum);
    return result;
}

__attribute__((noipa)) static float across_calls(const float *x, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++) {
        char *text = malloc(50 * n); // remark: missed: affopt-hoist: .*x87
        text[i] = 3;
        sum += x[i] / text[(int)x[0] * i];
        free(text);
    }
    return sum;
}

__attribute__((noipa)) static float in_array(const float *x, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++) {
        float thirds[n]; // remark: missed: affopt-hoist: .*x87
        thirds[i] = x[i] / 3;
        sum += thirds[(int)x[0] * i];
    }
    return sum;
}

__attribute__((noipa)) static int without_reals(int n)
{
    char *text = malloc(n); // remark: optimized: affopt-stack
    int length = snprintf(text, n, "%d", n);
    free(text);
    return length;
}

int main(void)
{
    static float x[100];
    for (int i = 0; i < 100; i++)
        x[i] = 1.0f / (i + 1);
    printf("%a %a %a\n", accumulated(x, 100), across_calls(x, 100), in_array(x, 100));
    printf("%d\n", without_reals(100));
}
