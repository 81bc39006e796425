// The second step fails the guard, and its fallback reads what the first step left in t.
#include <limits.h>
#include <stddef.h>
#include <stdio.h>

enum {
    N = 300
};

static double a[4 * N], b[N];

__attribute__((noipa)) static void tick(void) {}

// The guard asks for k > 0.
__attribute__((noipa)) static void nonzero(int steps, const long *growth)
{
    double t[2 * N];
    for (int step = 0; step < steps; step++, tick()) {
        long k = growth[step];
        tick();
        for (long i = 0; i < N; i++)
            b[i] *= 2;
        if (k == 0)
            continue;
        for (long i = 0; i < N + k; i++)
            t[i] = a[2 * i];
        for (long i = 0; i < N; i++)
            b[i] += t[i];
    }
}

// For n = 0, n - 1 wraps around.
__attribute__((noipa)) static void wrapped(int steps, const size_t *lengths)
{
    double t[N];
    for (int step = 0; step < steps; step++, tick()) {
        size_t n = lengths[step];
        tick();
        for (size_t i = 0; i < N; i++)
            if (i < n)
                t[i] = a[2 * i];
        for (size_t i = 0; i < N; i++)
            if (i < n - 1)
                b[i] += t[i];
    }
}

// The guard's bound on k implies the test.
__attribute__((noipa)) static void sentinel(int steps, const long long *limits)
{
    double t[N];
    for (int step = 0; step < steps; step++, tick()) {
        long long k = limits[step];
        tick();
        for (long long i = 0; i < N; i++)
            if (i < k)
                b[i] *= 2;
        if (k < 1LL << 50)
            for (long i = 0; i < N; i++)
                t[i] = a[2 * i];
        for (long i = 0; i < N; i++)
            b[i] += t[N - 1 - i];
    }
}

// For n = 0, the second loop still runs once.
__attribute__((noipa)) static void at_least_once(int steps, const size_t *lengths)
{
    double t[N];
    for (int step = 0; step < steps; step++, tick()) {
        size_t n = lengths[step], i = 0;
        tick();
        for (size_t k = 0; k < n; k++)
            t[k] = a[2 * k + 1];
        do
            b[i] += t[i];
        while (++i < n);
    }
}

// Here n is the length of the loops, so it cannot be huge.
__attribute__((noipa)) static void whole(int steps, const size_t *lengths)
{
    double t[N];
    for (int step = 0; step < steps; step++, tick()) {
        size_t n = lengths[step];
        tick();
        for (size_t i = 0; i < n; i++) // remark: optimized: affopt-forward
            t[i] = a[2 * i];
        for (size_t i = 0; i < n; i++)
            b[i] += t[i];
    }
}

static void show(void)
{
    printf("%g %g %g\n", b[0], b[7], b[250]);
}

int main(void)
{
    for (int i = 0; i < 4 * N; i++)
        a[i] = i + 1;
    nonzero(2, (long[]){3, -100});
    show();
    wrapped(2, (size_t[]){N, 0});
    show();
    sentinel(2, (long long[]){3, LLONG_MAX});
    show();
    at_least_once(2, (size_t[]){N, 0});
    show();
    whole(3, (size_t[]){N, 0, 9});
    show();
}
