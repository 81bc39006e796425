// GCC knows the size in one of the loop's deletes, which says nothing of the buffer that is left.
// with: support/sized-new.cpp
// flags: -std=c++17
// want: hoist
#include <cstdio>
#include <cstring>
#include <memory>

__attribute__((noinline)) static long sum(const char *p, long n)
{
    long total = 0;
    for (long i = 0; i < n; i++)
        total += p[i];
    return total;
}

template <bool inverted> __attribute__((noipa)) static long run(const long *sizes, int count)
{
    std::allocator<char> allocator;
    long total = 0;
    for (int i = 0; i < count; i++) {
        long n = sizes[i];
        char *p = allocator.allocate(n);
        std::memset(p, i, n);
        if ((n == 2000) != inverted) {
            total += sum(p, n);
            allocator.deallocate(p, inverted ? n : 2000);
            total += sum(reinterpret_cast<const char *>(sizes), 3);
        } else {
            total -= sum(p, 7);
            allocator.deallocate(p, inverted ? 2000 : n);
        }
    }
    return total;
}

int main()
{
    static const long sizes[] = {3000, 2000, 5000, 4000};
    std::printf("%ld %ld\n", run<false>(sizes, 4), run<true>(sizes, 4));
}
