// Two structs of one type lie a field apart, so one cell is stored to as two types.
// args: cost-model=unlimited
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    N = 300
};

struct pair {
    long first;
    long long second;
};

__attribute__((noipa)) static long long cell(int n, void *held, void *same, long *a, long long *b)
{
    struct pair *low = (struct pair *)((char *)held - offsetof(struct pair, second)), *high = held;
    *(long long *)same = -1;
    if (n < 1)
        return 0;
    for (int i = 0; i < n; i++) { // remark: optimized: affopt-hoist
        high->first = a[i];
        a[i + 1] += 3;
        a[i] = high->first + 1;
        low->second = i;
        b[i + 1] += 3;
        b[i] = low->second + 1;
    }
    long long last = *(long long *)same;
    high->first = 0;
    return last;
}

int main(void)
{
    static long a[N + 1];
    static long long b[N + 1];
    struct pair *pairs = malloc(2 * sizeof *pairs);
    printf("%lld\n", cell(N, &pairs->second, &pairs->second, a, b));
}
