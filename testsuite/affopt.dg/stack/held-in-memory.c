// A buffer whose address sits in a local struct or array is followed from there, field by field.
// args: dump
#include "support/scrub.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CALLED __attribute__((noinline, noclone)) static
#define KERNEL __attribute__((noipa)) static

struct pair {
    int *scratch, *result;
    long n;
};

static int *kept;
static struct pair kept_pair, *kept_holder;

CALLED void compute(const struct pair *pair)
{
    for (long i = 0; i < pair->n; i++)
        pair->result[i] = pair->scratch[i] = (int)i * 3 + 1;
    kept = pair->result;
}

KERNEL int one_field_is_kept(long n)
{
    struct pair pair = {.n = n};
    pair.scratch = malloc(n * sizeof(int)); // remark: optimized: affopt-stack
    pair.result = malloc(n * sizeof(int));  // remark: may keep it \('compute'\)
    compute(&pair);
    int last = pair.scratch[n - 1];
    free(pair.scratch);
    return last;
}

CALLED void swap_fields(struct pair *pair)
{
    int *first = pair->scratch;
    pair->scratch = pair->result;
    pair->result = first;
}

KERNEL void callee_moves_it(long n)
{
    int spare[8];
    struct pair pair = {malloc(n * sizeof(int)), spare, n}; // remark: missed: affopt-stack
    swap_fields(&pair);
    compute(&pair);
}

CALLED void attach(struct pair *pair, int *buffer)
{
    pair->result = buffer;
}

KERNEL void callee_stores_it(long n)
{
    int spare[8];
    struct pair pair = {spare, NULL, n};
    attach(&pair, malloc(n * sizeof(int))); // remark: missed: affopt-stack
    compute(&pair);
}

CALLED void by_value(struct pair pair)
{
    compute(&pair);
}

KERNEL void passed_by_value(long n)
{
    int spare[8];
    by_value((struct pair){spare, malloc(n * sizeof(int)), n}); // remark: missed: affopt-stack
}

CALLED void fill(const struct pair *pair)
{
    for (long i = 0; i < pair->n; i++)
        pair->scratch[i] = (int)i + 7;
}

KERNEL void holder_is_copied(long n, size_t bytes)
{
    struct pair pair = {malloc(n * sizeof(int)), NULL, n}; // remark: address is stored
    fill(&pair);
    memcpy(&kept_pair, &pair, bytes);
}

KERNEL void holder_is_assigned(long n)
{
    struct pair pair = {malloc(n * sizeof(int)), NULL, n}; // remark: address is stored
    fill(&pair);
    kept_pair = pair;
}

CALLED struct pair *duplicate(const struct pair *pair)
{
    struct pair *copy = malloc(sizeof *copy);
    *copy = *pair;
    return copy;
}

KERNEL void callee_makes_holder(long n)
{
    struct pair pair = {malloc(n * sizeof(int)), NULL, n}; // remark: may keep it
    fill(&pair);
    kept_holder = duplicate(&pair);
}

CALLED void keep_inner(struct pair *const *outer)
{
    kept = (*outer)->scratch;
}

KERNEL void two_loads_away(long n)
{
    struct pair pair = {malloc(n * sizeof(int)), NULL, n}; // remark: may keep it
    struct pair *outer = &pair;
    fill(&pair);
    keep_inner(&outer);
}

KERNEL int row_pointers(long n)
{
    int **rows = malloc(n * sizeof *rows); // remark: optimized: affopt-stack
    int *cells = calloc(n, n * sizeof(int)); // remark: optimized: affopt-stack
    for (long i = 0; i < n; i++)
        rows[i] = cells + i * n;
    for (long i = 0; i < n; i++)
        rows[i * 3 % n][i] += (int)i;
    int corner = rows[(n - 1) * 3 % n][n - 1];
    free(cells);
    free(rows);
    return corner;
}

CALLED int combine(const struct pair *pair)
{
    return pair->scratch[1] * 3 + (pair->result ? pair->result[1] : 0);
}

// The struct still holds the last iteration's buffer when the next is made.
KERNEL int earlier_buffer_is_held(long n)
{
    struct pair pair = {NULL, NULL, n};
    int total = 0;
    for (int round = 0; round < n * 2; round++) {
        pair.scratch = malloc(n * sizeof(int)); // remark: optimized: affopt-stack
        pair.scratch[1] = round;
        total = total * 2 + combine(&pair);
        free(pair.result);
        pair.result = pair.scratch;
    }
    free(pair.result);
    return total;
}

static void show(int *buffer)
{
    scrub_stack();
    printf("%d\n", buffer[3]);
    free(buffer);
}

int main(void)
{
    printf("%d\n", one_field_is_kept(5));
    show(kept);
    callee_moves_it(5);
    show(kept);
    callee_stores_it(5);
    show(kept);
    passed_by_value(5);
    show(kept);
    holder_is_copied(5, sizeof kept_pair);
    show(kept_pair.scratch);
    holder_is_assigned(5);
    show(kept_pair.scratch);
    callee_makes_holder(5);
    show(kept_holder->scratch);
    two_loads_away(5);
    show(kept);
    printf("%d %d %d\n", row_pointers(5), row_pointers(50), earlier_buffer_is_held(5));
}
