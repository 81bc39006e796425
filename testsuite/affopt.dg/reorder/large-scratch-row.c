// On a 32-bit target, the size of 256 copies of this row wraps around to 64 KiB.
#include <stdio.h>
#include <stdlib.h>

enum {
    N = 300
};

__attribute__((noipa)) static void solve(int h, int w, size_t capacity, float *a)
{
    float *t = malloc(capacity * sizeof *t);
    if (!t)
        return;
    for (int x = 0; x < w; x++) {
        float s = 0;
        for (int y = 0; y < h; y++) // remark: optimized: affopt-reorder: strips
            t[y] = s = s / 2 + a[y * w + x];
        for (int y = h - 1; y >= 0; y--)
            a[y * w + x] = s = s / 2 + t[y];
    }
    free(t);
}

int main(void)
{
    static float a[N * N];
    for (int i = 0; i < N * N; i++)
        a[i] = (float)(i % 17);
    solve(N, N, (1 << 22) + 64, a);
    solve(N, N, N, a);
    printf("%a\n", a[777]);
}
