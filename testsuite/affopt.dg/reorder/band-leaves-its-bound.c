// Each run of the innermost loop is shorter than 8. Outermost, its counter goes over the whole array.
// args: cost-model=unlimited
#include <stdio.h>

enum {
    N = 40
};

__attribute__((noipa)) static void scale_band(int n, int m, float *a, const float *b)
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++) {
            int length = k - i;
            if (length > 0 && length < 8)
                for (int t = 0; t < length; t++) { // remark: optimized: affopt-reorder
                    int j = i + t, group = j / 8;
                    a[j * m * m + k * m + i] = b[j * m * m + k * m + i] * (float)group;
                }
        }
}

int main(void)
{
    static float a[N * N * N], b[N * N * N];
    for (int i = 0; i < N * N * N; i++)
        b[i] = 1;
    scale_band(N, N, a, b);
    float sum = 0;
    for (int i = 0; i < N * N * N; i++)
        sum += a[i];
    printf("%g\n", sum);
}
