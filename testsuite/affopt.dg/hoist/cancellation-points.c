// A thread can be cancelled in a callee's system call, but not in one that never waits.
// expect: compiles
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void fill(char *buffer, size_t n);

__attribute__((noinline)) static void rest(int r) { usleep(r); }

__attribute__((noinline)) static void check(int r)
{
    if (r == getpid()) {
        fprintf(stderr, "round %d\n", r);
        abort();
    }
}

void waits_while_idle(size_t n, int rounds)
{
    for (int r = 0; r < rounds; r++) {
        char *buffer = malloc(n); // remark: missed: affopt-hoist: .*cancellation
        fill(buffer, n);
        free(buffer);
        rest(r);
    }
}

void waits_while_in_use(size_t n, int rounds)
{
    for (int r = 0; r < rounds; r++) {
        char *buffer = malloc(n); // remark: optimized: affopt-hoist
        fill(buffer, n);
        rest(r);
        free(buffer);
        check(r);
    }
}
