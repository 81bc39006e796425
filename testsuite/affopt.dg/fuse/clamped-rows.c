// Rows that are clamped, mirrored or wrapped need only one copy of the loop along them.
// asm: \mpor\M
// no-asm: \mpor\M(.|\n)*\mpor\M
// levels: -O2
#include "../support/arena.h"

#define PIXELS for (int y = 0; y < h; y++) for (int x = 0; x < w; x++)

KERNEL void rows(int w, int h, const unsigned *in, unsigned *sum, unsigned *out)
{
    PIXELS
        sum[y * w + x] += in[y * w + x];
    PIXELS // remark: optimized: affopt-fuse
        out[y * w + x] = sum[(y < 2 ? 0 : y - 2) * w + x] ^ sum[(y + 2 < h ? y + 2 : h - 1) * w + x];
}

KERNEL void wrapped(int w, int h, const unsigned *in, unsigned *sum, unsigned *out)
{
    PIXELS
        sum[y * w + x] += in[y * w + x];
    PIXELS // remark: optimized: affopt-fuse
        out[y * w + x] = (sum[y * w + x] | in[(y + 1) % h * w + x]) ^ in[(y < 1 ? 1 - y : y - 1) * w + x];
}

int main(void)
{
    SIDES(rows(n, n + 1, A, B, C));
    SIDES(rows(n + 90, n, A, B, C));
    SIDES(wrapped(n, n + 1, A, B, C));
    SIDES(wrapped(n + 90, n, A, B, C));
}
