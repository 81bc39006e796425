// While the temporary stays in cache, its rolling buffer does not pay for rows with scalar ends.
// levels: -O3
// remark: optimized: affopt-forward: .*rolling buffer
// at-most: instructions 1.03
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 32, HEIGHT = 100 };

__attribute__((noipa)) void edges(int w, int h, const char *u, char *dx, char *dy)
{
    char *t = malloc(sizeof *t * w * h);
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++)
            t[y * w + x] = u[y * w + x] + 7;
    for (int y = 0; y < h; y++)
        for (int x = 1; x < w - 1; x++)
            dx[y * w + x] = u[y * w + x + 1] - u[y * w + x - 1];
    for (int y = 2; y < h; y++)
        for (int x = 0; x < w; x++)
            dy[y * w + x] = t[y * w + x] - t[(y - 2) * w + x] + dx[y * w + x];
    free(t);
}

int main(void)
{
    static char u[WIDTH * HEIGHT] = {1, 2, 3, 4, 5}, dx[WIDTH * HEIGHT], dy[WIDTH * HEIGHT];
    for (int call = 0; call < 500; call++)
        edges(WIDTH, HEIGHT, u, dx, dy);
    printf("%d %d\n", dx[4], dy[2 * WIDTH + 1]);
}
