// In one body, the first and last columns of every row would lose their vectors.
// levels: -O3
// remark: optimized: affopt-fuse
// at-most: instructions 1.1
#include <stdio.h>

enum { SIDE = 32 };

__attribute__((noipa)) void gradients(int n, const char *u, char *dx, char *dy)
{
    for (int y = 0; y < n; y++)
        for (int x = 1; x < n - 1; x++)
            dx[y * n + x] = u[y * n + x + 1] - u[y * n + x - 1];
    for (int y = 1; y < n - 1; y++)
        for (int x = 0; x < n; x++)
            dy[y * n + x] = u[(y + 1) * n + x] - u[(y - 1) * n + x] + 3 * u[y * n + x];
}

int main(void)
{
    static char u[SIDE * SIDE] = {1, 2, 3, 4, 5}, dx[SIDE * SIDE], dy[SIDE * SIDE];
    for (int call = 0; call < 5000; call++)
        gradients(SIDE, u, dx, dy);
    printf("%d %d\n", dx[4], dy[SIDE + 1]);
}
