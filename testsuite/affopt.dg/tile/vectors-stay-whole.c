// On a target with FMA, a product must stay rounded without its vector being taken apart.
// flags: -mavx2 -mfma
// levels: -O3
// want: tile
// at-most: instructions 0.1
#include <stdio.h>

enum { N = 192 };

__attribute__((noipa)) static void multiply(int n, float *c, const float *a, const float *b)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
}

int main(void)
{
    static float a[N * N], b[N * N], c[N * N];
    double sum = 0;
    for (int i = 0; i < N * N; i++)
        a[i] = b[N * N - 1 - i] = 1.0f / (float)(i % 97 + 3);
    multiply(N, c, a, b);
    for (int i = 0; i < N * N; i++)
        sum += c[i];
    printf("%a\n", sum);
}
