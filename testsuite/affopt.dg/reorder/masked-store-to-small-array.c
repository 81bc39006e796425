// A masked store may reach a variable that is smaller than its vector.
// flags: -mavx2
#include <stdio.h>

static float x[100 * 7], y[100];
float sums[7];

__attribute__((noipa)) float growth(float *p)
{
    float before = sums[1];
    for (int k = 0; k < 100; k++)
        for (int j = 0; j < 7; j++) {
            float v = x[k * 7 + j];
            p[j] += v * y[k] / (v + 1) + (v + 2) * (y[k] + 3) * (v + 5);
        }
    return sums[1] - before;
}

int main(void)
{
    if (!__builtin_cpu_supports("avx2"))
        return 0;
    for (int i = 0; i < 100 * 7; i++)
        x[i] = i % 11, y[i % 100] = i % 7;
    printf("%g\n", growth(sums));
}
