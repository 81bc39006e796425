// Each piece of the split loop has its own `through`. A value that passes between pieces forbids it.
#include <stdio.h>

enum { N = 37 };

__attribute__((noipa)) void widest(int n, float *w)
{
    for (int k = 0; k < n; k++)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) { // remark: optimized: affopt-reorder: split the loop
                float through = w[i * n + k] < w[k * n + j] ? w[i * n + k] : w[k * n + j];
                w[i * n + j] = w[i * n + j] > through ? w[i * n + j] : through;
            }
}

__attribute__((noipa)) void lagging(int n, float *w)
{
    float through = 0;
    for (int k = 0; k < n; k++)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) { // no-remark: optimized: affopt-reorder: split the loop
                w[i * n + j] = w[i * n + j] > through ? w[i * n + j] : through;
                through = w[i * n + k] < w[k * n + j] ? w[i * n + k] : w[k * n + j];
            }
}

int main(void)
{
    static float w[N * N];
    for (int n = 1; n <= N; n += 6)
        for (int lags = 0; lags < 2; lags++) {
            for (int i = 0; i < n * n; i++)
                w[i] = (float)(i * 7919 % 1009);
            (lags ? lagging : widest)(n, w);
            unsigned hash = 0;
            for (int i = 0; i < n * n; i++)
                hash = hash * 31 + (unsigned)w[i];
            printf("%u\n", hash);
        }
}
