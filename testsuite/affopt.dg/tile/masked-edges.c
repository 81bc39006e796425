// At the edge of a tile, idle lanes may touch no memory and raise no flag.
// flags: -mavx2 -lm
// args: tile-size=2
// want: tile
// asm: vmaskmovp
#include <fenv.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

__attribute__((noipa)) void add_quotients(long n, long m, double *c, const double *a,
                                          const double *b)
{
    for (long i = 0; i < n; i++)
        for (long j = 0; j < m; j++)
            for (long k = 0; k < n; k++)
                c[i * m + j] += a[i * n + k] / b[k * m + j];
}

// Its rows start in the middle of a vector.
__attribute__((noipa)) void add_upper(long n, long m, double *c, const double *a, const double *b)
{
    for (long i = 0; i < n; i++)
        for (long j = i; j < m; j++)
            for (long k = 0; k < n; k++)
                c[i * m + j] += a[i * n + k] / b[k * m + j];
}

static double *before_guard_page(long count)
{
    long page = sysconf(_SC_PAGESIZE), bytes = (count * sizeof(double) / page + 1) * page;
    char *start = mmap(0, bytes + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(start + bytes, page, PROT_NONE);
    double *values = (double *)(start + bytes) - count;
    for (long i = 0; i < count; i++)
        values[i] = 1 + i % 7;
    return values;
}

int main(void)
{
    if (!__builtin_cpu_supports("avx2"))
        return 0;
    for (long n = 1; n < 8; n += 3)
        for (long m = 1; m < 20; m++) {
            double *a = before_guard_page(n * n), *b = before_guard_page(n * m);
            double *c = before_guard_page(n * m), sum = 0;
            feclearexcept(FE_ALL_EXCEPT);
            add_quotients(n, m, c, a, b);
            add_upper(n, m, c, a, b);
            for (long i = 0; i < n * m; i++)
                sum = sum / 2 + c[i];
            printf("%a %d\n", sum, fetestexcept(FE_INVALID | FE_DIVBYZERO));
        }
}
