// Rows of constant length, used up to a run-time bound, fuse as those of a variable-length array do.
#include <stdio.h>

enum { MOST = 900 };
static double level[MOST][MOST], flow[MOST][MOST];

__attribute__((noipa)) static void settle(int steps, int n, double h[MOST][MOST], double q[MOST][MOST])
{
    for (int t = 0; t < steps; t++) {
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++)
                q[y][x] = h[y - 1][x] + h[y + 1][x] + h[y][x - 1] + h[y][x + 1] - 4 * h[y][x];
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++)
                h[y][x] -= 0.01 * (q[y - 1][x] + q[y + 1][x] + q[y][x - 1] + q[y][x + 1] - 4 * q[y][x]);
    }
}

int main(void)
{
    for (int i = 0; i < MOST * MOST; i++)
        level[i / MOST][i % MOST] = i % 101;
    settle(3, 850, level, flow);
    printf("%a %a\n", level[400][401], level[848][1]);
}
