// Indices that are clamped, mirrored or wrapped at the border of an image.
// outputs-only-on-gcc: 11
#include "../support/arena.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define PIXELS for (int y = 0; y < h; y++) for (int x = 0; x < w; x++)

static inline int clamp(int v, int last)
{
    return v < 0 ? 0 : v > last ? last : v;
}

KERNEL void clamped(int w, int h, const unsigned *in, unsigned *out)
{
    unsigned *t = malloc(sizeof *t * w * h);
    PIXELS // remark: optimized: affopt-forward: .*rolling buffer
        t[y * w + x] = in[y * w + clamp(x - 1, w - 1)] * 3 + in[y * w + clamp(x + 2, w - 1)];
    PIXELS // remark: optimized: affopt-fuse
        out[y * w + x] = t[clamp(y - 2, h - 1) * w + x] * 5 + t[clamp(y + 1, h - 1) * w + x];
    free(t);
}

KERNEL void taps(int w, int h, const unsigned *in, unsigned *out)
{
    unsigned *t = malloc(sizeof *t * w * h);
    PIXELS { // remark: optimized: affopt-forward: .*rolling buffer
        unsigned sum = 0;
        for (int k = -2; k <= 2; k++)
            sum += in[y * w + MIN(MAX(x + k, 0), w - 1)] * (k + 3);
        t[y * w + x] = sum;
    }
    PIXELS {
        unsigned sum = 0;
        for (int k = -2; k <= 2; k++)
            sum += t[MIN(MAX(y + k, 0), h - 1) * w + x] * (k + 3);
        out[y * w + x] = sum;
    }
    free(t);
}

KERNEL void periodic(int w, int h, const unsigned *in, unsigned *out)
{
    unsigned *t = malloc(sizeof *t * w * h);
    PIXELS // remark: optimized: affopt-forward: .*scalar
        t[y * w + x] = in[y * w + (x + 1) % w] - in[(y + h - 1) % h * w + x];
    PIXELS
        out[y * w + x] += t[y * w + x];
    free(t);
}

// The first element is read at the very end, so no shift will do.
KERNEL void wraps_onto_itself(int n, unsigned *u)
{
    unsigned *t = malloc(sizeof *t * n);
    for (int i = 0; i < n; i++)
        t[i] = u[(i + 1) % n] - u[i];
    for (int i = 0; i < n; i++) // remark: missed: affopt-fuse: .*much later
        u[i] += t[i] * 3;
    free(t);
}

// After its loop the index is that of the last iteration, whatever later counters are.
KERNEL void used_after_its_loop(int n, unsigned *a, unsigned *b)
{
    int before = 0;
    if (n < 1)
        return;
    for (int i = 0; i < n; i++) {
        before = MAX(i - 1, 0);
        b[i] += a[before];
    }
    for (int i = 0; i < n; i++)
        b[i] += a[before] * 3;
}

#define IMAGES(kernel)                                                                             \
    SIDES(kernel(n, n + 1, A, B));                                                                 \
    SIDES(kernel(n + 3, n, A, A + n * (n + 3)));                                                   \
    SIDES(kernel(n, n, A, A + n * n - (n > 0)));                                                   \
    SIDES(kernel(n, n, B, B - n * n + (n > 0)))

int main(void)
{
    IMAGES(clamped);
    IMAGES(taps);
    IMAGES(periodic);
    LENGTHS(wraps_onto_itself(n, A));
    LENGTHS(used_after_its_loop(n, A, B));
}
