// Large vectors are made once, and are released whichever way an exception leaves the loop.
// want: hoist
// at-most: heap-calls 0.3
#include "support/leaks.h"
#include <cstdio>
#include <vector>

static unsigned total;

__attribute__((noinline)) static void check(int round, int fatal)
{
    if (round == fatal)
        throw round;
}

__attribute__((noipa)) static void kernel(std::size_t n, int inside, int between, int uncaught)
{
    for (int round = 0; round < 100; round++) {
        {
            std::vector<unsigned> a(n, total);
            std::vector<unsigned> b(n + 1);
            for (std::size_t i = 0; i < n; i++)
                b[i + 1] = b[i / 2] + a[i / 3] + 1;
            check(round, inside);
            total += b[total % n];
        }
        if (__builtin_expect(round % 8 == 0, 0))
            check(round, between);
        if (__builtin_expect(round % 9 == 0, 0)) {
            try {
                check(round, uncaught);
            } catch (const char *) {
                total++;
            }
        }
    }
}

int main()
{
    std::size_t before = heap_in_use();
    for (int way = 0; way < 4; way++) {
        try {
            kernel(5000, way == 1 ? 50 : -1, way == 2 ? 64 : -1, way == 3 ? 81 : -1);
        } catch (int round) {
            total += round;
        }
    }
    bool leaked = heap_in_use() > before + 10000;
    std::printf("%u %d\n", total, leaked);
}
