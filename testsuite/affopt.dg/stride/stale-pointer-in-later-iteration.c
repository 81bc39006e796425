// The first iteration stores the pointer that only later ones load through. The guard must not
// follow the null pointer that it finds there. Its twin only stores through a field.
// want: stride
#include <stdio.h>

struct limits {
    long count;
};

struct job {
    const struct limits *limits;
    long width;
    char *marks;
};

__attribute__((noipa))
static void late(const struct job *job, const struct limits **slots, const struct limits *real, long n)
{
    for (long y = 0; y < n; y++) {
        if (y > 0)
            for (long x = 0; x < job->limits->count; x++)
                slots[y * n + x] = real;
        slots[y * n] = real;
    }
}

__attribute__((noipa)) static void early(const struct job *job)
{
    for (long x = 0; x < job->width; x++)
        job->marks[x] += 3;
}

int main(void)
{
    static union {
        struct job job;
        const struct limits *slots[50 * 50];
    } shared;
    static const struct limits real = {40};
    static char marks[40];
    late(&shared.job, shared.slots, &real, 50);
    early(&(struct job){&real, 40, marks});
    printf("%d %d\n", shared.slots[139] == &real, marks[39]);
}
