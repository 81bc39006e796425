// Placement new changes the type of a declared object too.
// args: cost-model=unlimited
#include <cstdio>
#include <new>

enum {
    N = 300
};

alignas(16) unsigned char held[16];

__attribute__((noipa)) static long long cell(int n, void *same, long *a, long long *b)
{
    new (held) long long(-1);
    if (n < 1)
        return 0;
    for (int i = 0; i < n; i++) { // remark: optimized: affopt-hoist
        long *first = new (held) long(a[i]);
        a[i + 1] += 3;
        a[i] = *first + 1;
        long long *second = new (held) long long(i);
        b[i + 1] += 3;
        b[i] = *second + 1;
    }
    long long last = *static_cast<long long *>(same);
    new (held) long(0);
    return last;
}

int main()
{
    static long a[N + 1];
    static long long b[N + 1];
    std::printf("%lld\n", cell(N, held, a, b));
}
