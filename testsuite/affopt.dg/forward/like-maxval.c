// Loops in the two forms of gfortran's maxval, and loops that only look like them.
#include <math.h>
#include <stdio.h>

static int seen;

#define FLAG(name, start, was_found, searched, test, marks)                                        \
    __attribute__((noipa)) double name(long n, double *a, double *b)                               \
    {                                                                                              \
        double limit = start;                                                                      \
        int found = was_found, nonempty = 0;                                                       \
        for (long i = 0; i < n; i++)                                                               \
            if (found) {                                                                           \
                double x = fabs(a[i]);                                                             \
                if (x > limit)                                                                     \
                    limit = x;                                                                     \
            } else {                                                                               \
                double x = searched;                                                               \
                nonempty = 1;                                                                      \
                if (x test limit)                                                                  \
                    limit = x, found = marks;                                                      \
            }                                                                                      \
        seen = found * 2 + nonempty;                                                               \
        return limit;                                                                              \
    }

FLAG(flag, -INFINITY, 0, fabs(a[i]), >=, 1)           // remark: maxval is now a reduction
FLAG(from_one, 1, 0, fabs(a[i]), >=, 1)               // no-remark: is now a reduction
FLAG(found_before, -INFINITY, n > 2, fabs(a[i]), >=, 1) // no-remark: is now a reduction
FLAG(other_array, -INFINITY, 0, fabs(b[i]), >=, 1)    // no-remark: is now a reduction
FLAG(other_index, -INFINITY, 0, fabs(a[i + 1]), >=, 1) // no-remark: is now a reduction
FLAG(other_way, -INFINITY, 0, fabs(a[i]), <=, 1)      // no-remark: is now a reduction
FLAG(counts, -INFINITY, 0, fabs(a[i]), >=, 2)         // no-remark: is now a reduction

#define SEARCH(name, end, searched, on_finding, otherwise, afterwards)                             \
    __attribute__((noipa)) double name(long n, double *a, double *b)                               \
    {                                                                                              \
        double limit = -INFINITY;                                                                  \
        for (long k = 0; k < n; k++)                                                               \
            a[k] = -b[k];                                                                          \
        long i = 0, stop;                                                                          \
        for (; stop = i, i < end; i++)                                                             \
            if (searched >= limit) {                                                               \
                on_finding;                                                                        \
                goto rest;                                                                         \
            }                                                                                      \
        limit = otherwise;                                                                         \
    rest:                                                                                          \
        for (; i < n; i++)                                                                         \
            if (a[i] > limit)                                                                      \
                limit = a[i];                                                                      \
        return limit + afterwards;                                                                 \
    }

SEARCH(search, n, a[i], , 7, -0.0)                     // remark: fused
SEARCH(past_first, n, a[i], limit = a[i++], NAN, -0.0)   // remark: fused
SEARCH(skips_first, n, a[i], i++, 7, -0.0)             // no-remark: is now a reduction
SEARCH(shorter, n / 2, a[i], , 7, -0.0)                // no-remark: is now a reduction
SEARCH(other_element, n, a[i + 1], , 7, -0.0)          // no-remark: is now a reduction
SEARCH(stores, n, a[i], a[n - 1] = 9, 7, -0.0)         // no-remark: is now a reduction
SEARCH(default_counts, n, a[i], , (i > 2 ? 7 : 8), -0.0) // no-remark: is now a reduction
SEARCH(tells_where, n, a[i], , 7, stop)                // no-remark: is now a reduction

int main(void)
{
    double (*const all[])(long, double *, double *) = {
        flag,   from_one,   found_before, other_array, other_index,   other_way, counts,
        search, past_first, skips_first,  shorter,     other_element, stores,    default_counts,
        tells_where};
    const double values[] = {NAN, INFINITY, -0.0, 0.0, 0.5, -2};
    static double a[301], b[301];
    for (unsigned f = 0; f < sizeof all / sizeof *all; f++) {
        unsigned long long digest = 0;
        for (int pick = 0; pick < 4 * 6 * 6 * 6; pick++) {
            long n = (long[]){0, 1, 3, 300}[pick / 216];
            for (int i = 0; i <= n; i++)
                a[i] = b[n - i] = values[(i == 0 ? pick : i == n - 1 ? pick / 6 : pick / 36) % 6];
            char text[40];
            double result = all[f](n, a, b);
            snprintf(text, sizeof text, "%a %d", isnan(result) ? 99 : result, seen);
            for (const char *c = text; *c; c++)
                digest = digest * 31 + *c;
        }
        printf("%llx\n", digest);
    }
}
