// A malloc and its memset move as one calloc, unless the buffer may be written between them.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#define KERNEL __attribute__((noipa)) static

struct table {
    char *cells;
};

KERNEL void scribble(struct table *table) { table->cells[1] = 5; }

KERNEL int cleared_by_loop(size_t n, size_t at)
{
    int *counts = malloc(n * sizeof *counts); // remark: optimized: affopt-stack
    if (!counts)
        return -1;
    for (size_t i = 0; i < n; i++)
        counts[i] = 0;
    counts[at]++;
    int sum = counts[at / 2] + counts[n - 1];
    free(counts);
    return sum;
}

KERNEL int in_each_round(size_t n, int rounds)
{
    int sum = 0;
    for (int r = 0; r < rounds; r++) {
        char *seen = malloc(n); // remark: optimized: affopt-hoist
        char *same = memset(seen, 0, n);
        same[r]++;
        sum += seen[r / 2] + seen[1];
        free(seen);
    }
    return sum;
}

KERNEL int cleared_twice(size_t n, size_t part, int rounds)
{
    int sum = 0;
    for (int r = 0; r < rounds; r++) {
        char *seen = calloc(n, 1); // remark: optimized: affopt-hoist
        memset(seen, 0, part);
        seen[r]++;
        sum += seen[r / 2] + seen[1];
        free(seen);
    }
    return sum;
}

KERNEL int written_first(size_t n, int at)
{
    char *p = malloc(n); // remark: optimized: affopt-stack
    p[at] = 7;
    int before = p[1];
    memset(p, 0, n);
    before += p[at];
    free(p);
    return before;
}

KERNEL int written_through_holder(size_t n, int rounds, struct table *table)
{
    int sum = 0;
    for (int r = 0; r < rounds; r++) {
        char *p = table->cells = malloc(n); // remark: optimized: affopt-hoist
        scribble(table);
        memset(p, 0, n);
        sum += p[r];
        free(p);
    }
    return sum;
}

KERNEL int cleared_again(size_t n, int rounds)
{
    char *p = malloc(n); // remark: optimized: affopt-stack
    int sum = 0;
    for (int r = 0; r < rounds; r++) {
        memset(p, 0, n);
        p[r]++;
        sum += p[r / 2];
    }
    free(p);
    return sum;
}

int main(void)
{
    struct table table;
    for (size_t n = 16; n < 10000; n *= 20)
        printf("%d %d %d %d %d\n", cleared_by_loop(n, n - 1), in_each_round(n, 5),
               written_first(n, 1), written_through_holder(n, 3, &table), cleared_again(n, 5));
    printf("%d %d\n", cleared_by_loop(64 << 20, 0), in_each_round(256 << 20, 3));
    printf("%d %d\n", cleared_twice(64, 9, 3), cleared_twice(256 << 20, 200 << 20, 3));
#if __GNUC__ <= 12 // GCC 16 itself touches every page
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("resident: %s\n", usage.ru_maxrss < 128 << 10 ? "small" : "a whole table");
#endif
    return 0;
}
