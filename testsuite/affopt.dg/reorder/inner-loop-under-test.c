// A test of data keeps the outer loops out of the region, but the inner one still gets its vectors.
// Its guard lies in the fast path's function, and must fall back from there.
// levels: -O2
// want: reorder
// at-most: instructions 0.8
#include <stdio.h>

__attribute__((noipa)) long add_rows(int n, int m, float *c, const float *factor, const float *b)
{
    long j = -1;
    for (int k = 0; k < n; k++) {
        float f = factor[k];
        if (f != 0)
            for (j = 0; j < m; j++)
                c[j] += f * b[k * m + j];
    }
    return j;
}

int main(void)
{
    enum { N = 400 };
    static float b[N * N], c[N], factor[N];
    for (int i = 0; i < N * N; i++)
        b[i] = 1.0f / (i % 97 + 1), factor[i % N] = i % 5 / 8.0f;
    long sum = 0;
    for (int m = 0; m <= N; m += 1 + m)
        sum += add_rows(N, m, c, factor, b);
    for (int round = 0; round < 8; round++)
        sum += add_rows(N, N - round, c, factor, b);
    sum += add_rows(4, N, b + N + 1, factor, b) + add_rows(4, N, factor, factor, b);
    for (int i = 0; i < N; i += 7)
        printf("%ld %a %a %a\n", sum, c[i], b[N + i], factor[i]);
}
