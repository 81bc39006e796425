// The guard may load only the fields that the original code is sure to load.
// flags: -fno-strict-aliasing
#include "../support/arena.h"

struct image {
    unsigned *data;
    int width;
};

KERNEL void under_condition(int n, const unsigned *a, const struct image *image)
{
    for (int i = 0; i < n; i++)
        if (a[i] == 0xffffffff)
            image->data[i] = 1;
}

KERNEL void in_late_iterations(int n, unsigned *a, const struct image *image)
{
    for (int i = 0; i < n; i++) {
        a[i] += 3;
        if (i > 20000)
            image->data[i] = a[i];
    }
}

KERNEL void behind_a_flag(int n, unsigned *a, struct image *const *images, const int *count)
{
    for (int i = 0; i < n; i++)
        a[i] = 0 * a[i] + (i & 0x10000);
    if (*count > 0)
        for (int i = 0; i < n; i++)
            images[0]->data[i] += a[i];
}

int main(void)
{
    LENGTHS(under_condition(n, A, NULL));
    LENGTHS(in_late_iterations(n, A, NULL));
    WITH_SIZES(behind_a_flag(n, A, NULL, (int *)A), 1, 37, 9001);
}
