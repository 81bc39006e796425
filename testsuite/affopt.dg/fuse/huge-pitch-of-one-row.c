// With one row any pitch is valid. The guard must still see that the arrays overlap, however
// its products of pitch and size would wrap.
// want: fuse
#include <stdio.h>

__attribute__((noipa)) void two_passes(long rows, long width, long pitch, const int *in, int *middle,
                                       int *out)
{
    for (long y = 0; y < rows; y++)
        for (long x = 0; x < width; x++)
            middle[y * pitch + x] = in[y * pitch + x] + 1;
    for (long y = 0; y < rows; y++)
        for (long x = 0; x < width; x++)
            out[y * pitch + x] = middle[y * pitch + x] - in[y * pitch + x] / 2;
}

int main(void)
{
    static int data[1000];
    for (int bits = 9; bits < 8 * (int)sizeof(long) - 1; bits++)
        for (int offset = 301; offset <= 600; offset += 299) {
            unsigned hash = 0;
            for (int i = 0; i < 1000; i++)
                data[i] = i % 23;
            two_passes(1, 300, 1L << bits, data, data + 300, data + offset);
            for (int i = 0; i < 1000; i++)
                hash = hash * 31 + (unsigned)data[i];
            printf("%u\n", hash);
        }
}
