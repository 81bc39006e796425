// Interpolates a field from n scattered observations, by the nearest few of them.
#include "driver.h"

void optiminterpwrapper_(const int *dimensions, const int *fields, const int *points,
                         const int *observations, const int *scales, const double *observed_at,
                         const double *observed, const double *variances, const double *scale,
                         const int *nearest, const double *wanted_at, double *field, double *error);

static const int dimensions = 3, fields = 1, points = 100, nearest = 10;
static const double inverse_lengths[] = {20, 20, 10};
static double *observed_at, *observed, *variances, *wanted_at, *field, *error;

static void prepare(void)
{
    observed_at = inexact_doubles((size_t)dimensions * n);
    observed = inexact_doubles(n);
    variances = inexact_doubles(n);
    for (int i = 0; i < n; i++)
        variances[i] += 1;
    wanted_at = inexact_doubles((size_t)dimensions * points);
    field = inexact_doubles(points);
    error = inexact_doubles(points);
}

static void add_results(void)
{
    add_doubles(field, points);
    add_doubles(error, points);
}

static void interpolate(void)
{
    if (n < nearest)
        fail("there are too few observations");
    optiminterpwrapper_(&dimensions, &fields, &points, &n, &dimensions, observed_at, observed,
                        variances, inverse_lengths, &nearest, wanted_at, field, error);
}

int main(int argc, char **argv)
{
    static const struct call calls[] = {{"interpolate", interpolate}, {NULL, NULL}};
    return drive(argc, argv, calls);
}
