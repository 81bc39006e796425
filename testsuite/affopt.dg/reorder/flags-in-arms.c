// Plain GCC leaves these nests scalar. In vectors, their arms would raise flags for skipped elements.
// outputs-only-on-gcc: 16
// flags: -fno-math-errno -lm
#include <fenv.h>
#include <math.h>
#include <stdio.h>

enum {
    N = 64,
    PITCH = 256
};

static float x[N * PITCH], y[N * PITCH], reals[N * PITCH];
static int valid[N * PITCH], integers[N * PITCH];

#define BY_COLUMNS(name, result, expression)                                                       \
    __attribute__((noipa)) static void name(int n, float low, float high)                          \
    {                                                                                              \
        for (int column = 0; column < n; column++)                                                 \
            for (int row = 0; row < n; row++) {                                                    \
                int at = row * PITCH + column;                                                     \
                float a = x[at], b = y[at];                                                        \
                (result)[at] = expression;                                                         \
            }                                                                                      \
    }

BY_COLUMNS(compare, reals, valid[at] > 19 ? (a < b ? 1 : 2) : 3) // remark: optimized: affopt-reorder
BY_COLUMNS(convert, integers, valid[at] > 19 ? (int)a : 3)       // remark: optimized: affopt-reorder
BY_COLUMNS(root, reals, valid[at] > 19 ? sqrtf(b) : b)           // remark: optimized: affopt-reorder
BY_COLUMNS(clamp, reals, b < low ? low : (b > high ? high : b))  // remark: optimized: affopt-reorder

static void run(void (*nest)(int, float, float), float high)
{
    feclearexcept(FE_ALL_EXCEPT);
    nest(N, 0, high);
    printf("%d %g %d\n", fetestexcept(FE_INVALID) != 0, reals[PITCH + 1], integers[PITCH + 1]);
}

int main(void)
{
    for (int i = 0; i < N * PITCH; i++) {
        x[i] = NAN;
        y[i] = -1;
    }
    run(compare, 1);
    run(convert, 1);
    run(root, 1);
    run(clamp, 1);
    run(clamp, NAN);
}
