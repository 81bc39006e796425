// A least-squares fit and a system of equations, each in n unknowns. Their functions are cheap, so
// that the time is the solver's.
#include "driver.h"

#include <minpack.h>

static int rows, work_size, *pivots;
static double *coupling, *target, *x, *residuals, *jacobian, *work;
static double tolerance = 1e-10;

static void prepare(void)
{
    rows = 4 * n;
    work_size = n * (3 * n + 13) / 2 + 5 * n + rows;
    coupling = inexact_doubles((size_t)rows * n);
    target = inexact_doubles(rows);
    x = inexact_doubles(n);
    residuals = inexact_doubles(rows);
    jacobian = inexact_doubles((size_t)rows * n);
    work = inexact_doubles(work_size);
    pivots = malloc(n * sizeof *pivots);
}

static void add_results(void)
{
    add_doubles(x, n);
    add_doubles(residuals, n);
}

static void model(int *m, int *unknowns, double *at, double *values, double *slopes, int *leading,
                  int *wanted)
{
    for (int i = 0; *wanted == 1 && i < *m; i++)
        values[i] = -target[i];
    for (int j = 0; j < *unknowns; j++) {
        const double *column = coupling + (size_t)j * *m;
        double value = at[j] + at[j] * at[j] * at[j], slope = 1 + 3 * at[j] * at[j];
        for (int i = 0; *wanted == 1 && i < *m; i++)
            values[i] += column[i] * value;
        for (int i = 0; *wanted == 2 && i < *m; i++)
            slopes[(size_t)j * *leading + i] = column[i] * slope;
    }
}

// Each equation holds the sum of all unknowns, which makes the Jacobian dense.
static void equations(int *unknowns, double *at, double *values, int *wanted)
{
    (void)wanted;
    double sum = 0;
    for (int i = 0; i < *unknowns; i++)
        sum += at[i];
    for (int i = 0; i < *unknowns; i++)
        values[i] = at[i] + at[i] * at[i] * at[i] + coupling[i] * sum / *unknowns - target[i];
}

static void fit(void)
{
    int outcome;
    memset(x, 0, n * sizeof *x);
    lmder1_(model, &rows, &n, x, residuals, jacobian, &rows, &tolerance, &outcome, pivots, work,
            &work_size);
    if (outcome < 1 || outcome > 4)
        fail("the fit does not converge");
}

static void solve(void)
{
    int outcome;
    memset(x, 0, n * sizeof *x);
    hybrd1_(equations, &n, x, residuals, &tolerance, &outcome, work, &work_size);
    if (outcome != 1)
        fail("the solver does not converge");
}

int main(int argc, char **argv)
{
    static const struct call calls[] = {{"lmder", fit}, {"hybrd", solve}, {NULL, NULL}};
    return drive(argc, argv, calls);
}
