// A load leaves the outer loop too, unless it moves with that loop or something there may change it.
// want: hoist
// levels: -O2
#include "../support/arena.h"

#define PIXELS for (int y = 0; y < h; y++) for (int x = 0; x < w; x++)

KERNEL void fixed(int w, int h, const unsigned *k, unsigned *a)
{
    PIXELS
        a[y * w + x] += *k;
}

KERNEL void one_for_each_row(int w, int h, const unsigned *k, unsigned *a)
{
    PIXELS
        a[y * w + x] += k[y];
}

KERNEL void changed_between_rows(int w, int h, const unsigned *k, unsigned *a, unsigned *total)
{
    for (int y = 0; y < h; y++) {
        for (int x = 0; x < w; x++)
            a[y * w + x] += *k;
        total[y] += 5;
    }
}

KERNEL void changed_by_another_row(int h, unsigned *a)
{
    for (int y = 0; y < h; y++)
        for (int x = 0; x < 40; x++)
            a[y * 40 + x] += y > 1 ? a[3] : 1;
}

int main(void)
{
    SIDES(fixed(n, n + 1, A, B));
    SIDES(fixed(n, n + 1, B + n, B));
    SIDES(fixed(0, n, NULL, B));
    SIDES(one_for_each_row(n, n + 1, A, B));
    SIDES(changed_between_rows(n, n + 1, A, B, C));
    SIDES(changed_between_rows(n, n + 1, C + 1, B, C));
    SIDES(changed_by_another_row(n, A));
}
