// A workspace that is allocated once shrinks to its first rows, if each step fills it anew.
// args: no-tile no-stack
#include <stdio.h>
#include <stdlib.h>

static volatile int rounds;

#define SWEEPS(first_row)                                                                          \
    for (int y = first_row; y < h; y++)                                                            \
        for (int x = 0; x < w; x++)                                                                \
            t[y * w + x] = a[y * w + x] / 3;                                                       \
    for (int y = 1; y < h; y++)                                                                    \
        for (int x = 0; x < w; x++)                                                                \
            b[y * w + x] += t[y * w + x] - t[(y - 1) * w + x];

__attribute__((noipa)) void steady(int h, int w, int steps, float *a, float *b)
{
    float *t = malloc(sizeof *t * h * w);
    for (int step = 0; step < steps; step++, rounds++) {
        SWEEPS(0) // remark: rolling buffer
    }
    free(t);
}

// After the first step, the fallback reads the rows that it no longer fills.
__attribute__((noipa)) void changing(int h, int w, int steps, float *a, float *b)
{
    float *t = malloc(sizeof *t * h * w);
    for (int step = 0; step < steps; step++, rounds++) {
        SWEEPS(step) // no-remark: rolling buffer
    }
    free(t);
}

// The same, with a bound that only memory holds.
__attribute__((noipa)) void loaded(int h, int w, int *steps, float *a, float *b)
{
    float *t = malloc(sizeof *t * h * w);
    for (steps[0] = 0; steps[0] < steps[1]; __atomic_fetch_add(steps, 1, __ATOMIC_SEQ_CST)) {
        SWEEPS(steps[0]) // no-remark: rolling buffer
    }
    free(t);
}

// Here the later steps skip the region's start.
__attribute__((noipa)) void once(int h, int w, int steps, float *a, float *b)
{
    float *t = malloc(sizeof *t * h * w);
    for (int step = 0; step < steps; step++) {
        if (!rounds++)
            for (int y = 0; y < h; y++)
                for (int x = 0; x < w; x++) // no-remark: rolling buffer
                    t[y * w + x] = a[y * w + x] / 3;
        for (int y = 1; y < h; y++)
            for (int x = 0; x < w; x++)
                b[y * w + x] += t[y * w + x] - t[(y - 1) * w + x];
    }
    free(t);
}

int main(void)
{
    enum { W = 200, H = 60 };
    static float a[H * W], b[H * W];
    for (int h = 1; h < H; h += 1 + h / 4) {
        for (int i = 0; i < H * W; i++)
            a[i] = i * 37 % 101, b[i] = 0;
        steady(h, W, 3, a, b);
        changing(h, W, 3, a, b);
        loaded(h, W, (int[]){0, 3}, a, b);
        rounds = 0;
        once(h, W, 3, a, b);
        double sum = 0;
        for (int i = 0; i < H * W; i++)
            sum += b[i] * (i % 7);
        printf("%a\n", sum);
    }
}
