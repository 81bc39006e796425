// `driver CALL SIZE SECONDS` prints a checksum of the call's first result, repeats the call until
// SECONDS of CPU time have passed, and reports the time of one.
#include "../../workloads/workload.h"

#include <math.h>

struct call {
    const char *name;
    void (*run)(void);
};

static int n;
static uint64_t checksum;

// Each driver makes the input for size n, and adds all that a call computed to the checksum.
static void prepare(void);
static void add_results(void);

static void fail(const char *why)
{
    fprintf(stderr, "%s\n", why);
    exit(1);
}

// rnd has 24 bits, with which sums of products are exact, and so equal in any order.
static inline double inexact_double(void)
{
    return (rnd() - 0.5) / 1.001;
}

static inline double *inexact_doubles(size_t count)
{
    double *values = (double *)malloc(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = inexact_double();
    return values;
}

// Results that overflowed would be equal whatever the compiler did.
static inline void add_double(double value)
{
    if (!isfinite(value))
        fail("a result is not finite");
    checksum = hash(checksum, &value, sizeof value);
}

static inline void add_doubles(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_double(values[i]);
}

static inline void add_floats(const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_double(values[i]);
}

static double cpu_seconds(void)
{
    struct timespec t;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
    return t.tv_sec + 1e-9 * t.tv_nsec;
}

static double time_batch(void (*run)(void), long count)
{
    double start = cpu_seconds();
    for (long i = 0; i < count; i++)
        run();
    return cpu_seconds() - start;
}

// CALLS ends with a null name.
static int drive(int argc, char **argv, const struct call *calls)
{
    if (argc != 4)
        fail("usage: driver CALL SIZE SECONDS");
    while (calls->name && strcmp(calls->name, argv[1]) != 0)
        calls++;
    n = atoi(argv[2]);
    if (!calls->name || n < 1)
        fail("no such call or size");
    double limit = atof(argv[3]);

    prepare();
    double spent = time_batch(calls->run, 1);
    add_results();
    printf("%016llx\n", (unsigned long long)checksum);

    // Reading the clock costs more than a small call, so batches grow.
    long done = 1;
    for (long batch = 1; spent < limit; batch = done / 16 + 1) {
        spent += time_batch(calls->run, batch);
        done += batch;
    }
    fprintf(stderr, "seconds: %.6g\n", spent / done);
    return 0;
}
