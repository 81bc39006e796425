// New-expressions and containers that stay local, also when a callee sees the container.
// flags: -std=c++17
// at-most: heap-calls 0.01
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <new>
#include <vector>

#define KERNEL __attribute__((noipa)) static

__attribute__((noinline, noclone)) static long total(const std::vector<long> &values)
{
    long sum = 0;
    for (long value : values)
        sum = sum * 3 + value;
    if (sum % 5 == 4)
        throw sum;
    return sum;
}

KERNEL long by_reference(int n)
{
    long sum = 0;
    for (int round = 1; round < 4; round++) {
        std::vector<long> values(n + round, n); // remark: optimized: affopt-stack
        sum += total(values);
    }
    return sum;
}

KERNEL long median(int n)
{
    std::vector<long> values(n + 1); // remark: optimized: affopt-stack
    for (int i = 0; i <= n; i++)
        values[i] = i * 7 % 11;
    std::sort(values.begin(), values.end());
    return values[n / 2];
}

struct owner {
    long *cells;
    __attribute__((noinline, noclone)) ~owner()
    {
        delete[] cells;
    }
};

KERNEL long destructor_not_inlined(int n)
{
    owner buffer{new long[n + 1]()}; // remark: optimized: affopt-stack
    for (int i = 1; i <= n; i++)
        buffer.cells[i] = buffer.cells[i / 2] + i;
    return buffer.cells[n];
}

KERNEL long smart_pointer(int n)
{
    auto sum = std::make_unique<long>(1); // remark: optimized: affopt-stack
    std::unique_ptr<int[]> cells(new (std::nothrow) int[n + 1]); // remark: optimized: affopt-stack
    for (int i = 0; i <= n; i++)
        *sum += cells[i] = i ? cells[i / 2] + i : 1;
    return *sum;
}

struct alignas(128) line {
    long cells[16];
};

KERNEL long aligned(int n)
{
    line *lines = new line[n % 4 + 1]; // remark: optimized: affopt-stack
    volatile std::uintptr_t low_bits = reinterpret_cast<std::uintptr_t>(lines) % 128;
    for (int i = 0; i < 16; i++)
        lines[n % 4].cells[i] = n * i;
    long result = lines[n % 4].cells[n % 16] + static_cast<long>(low_bits);
    delete[] lines;
    return result;
}

int main()
{
    long sum = 0;
    for (int i = 0; i < 2000; i++) {
        int n = i % 3 * 5;
        sum += destructor_not_inlined(i ? n : 500) + smart_pointer(i ? n : 500) + aligned(i);
        sum += median(i % 40);
        try {
            sum += by_reference(i < 12 ? i : 5);
        } catch (long thrown) {
            sum ^= thrown;
        }
    }
    std::printf("%ld\n", sum);
}
