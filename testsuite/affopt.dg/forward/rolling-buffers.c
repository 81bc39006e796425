// Values that live for a few iterations, rows or planes share a small buffer.
#include "../support/arena.h"

KERNEL void along_a_line(int n, const unsigned *a, unsigned *b)
{
    unsigned *t = malloc(n * sizeof *t);
    for (int i = 0; i < n; i++) // remark: optimized: affopt-forward: .*rolling buffer
        t[i] = a[i] * a[i];
    for (int i = 1; i < n - 2; i++)
        b[i] = t[i - 1] + t[i] * 3 + t[i + 2];
    free(t);
}

KERNEL void in_a_recurrence(int n, unsigned *a)
{
    unsigned *t = malloc(n * sizeof *t), total = 0;
    for (int i = 0; i < n; i++) // remark: optimized: affopt-forward: .*rolling buffer
        t[i] = total = total * 3 + a[i];
    for (int i = 2; i < n; i++)
        a[i] = a[i - 1] * 5 + t[i - 2] + t[i];
    free(t);
}

KERNEL void over_taps(int w, int h, const unsigned *a, unsigned *b)
{
    unsigned *t = malloc(sizeof *t * w * h);
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++) // remark: optimized: affopt-forward: .*rolling buffer
            t[y * w + x] = a[y * w + x] * 3;
    for (int y = 4; y < h - 4; y++)
        for (int x = 0; x < w; x++) {
            unsigned sum = 0;
            for (int d = -4; d <= 4; d++)
                sum = sum * 7 + t[(y + d) * w + x];
            b[y * w + x] = sum;
        }
    free(t);
}

KERNEL void planes(int l, int m, int n, const unsigned *a, unsigned *b)
{
    unsigned(*t)[m][n] = malloc(l * sizeof *t);
    for (int i = 0; i < l; i++)
        for (int j = 0; j < m; j++)
            for (int k = 0; k < n; k++) // remark: optimized: affopt-forward: .*rolling buffer
                t[i][j][k] = a[(i * m + j) * n + k] * 3;
    for (int i = 1; i < l - 1; i++)
        for (int j = 1; j < m; j++)
            for (int k = 0; k < n; k++)
                b[(i * m + j) * n + k] = t[i - 1][j][k] - t[i + 1][j - 1][k];
    free(t);
}

int main(void)
{
    LENGTHS(along_a_line(n, A, B));
    LENGTHS(along_a_line(n, A, A + 1));
    LENGTHS(in_a_recurrence(n, A));
    SIDES(over_taps(n, n + 5, A, B));
    SIDES(planes(n, 7, n / 8 + 1, A, B));
}
