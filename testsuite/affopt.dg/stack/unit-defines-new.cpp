// The unit's own operator new stays in control, also of the malloc that it inlines to.
// never: stack hoist
#include <cstdio>
#include <cstdlib>
#include <vector>

static unsigned calls;

__attribute__((noinline)) void *operator new(std::size_t bytes)
{
    calls++;
    return std::malloc(bytes);
}

__attribute__((noinline)) void operator delete(void *p, std::size_t) noexcept
{
    std::free(p);
}

__attribute__((noipa)) static int kernel(int n)
{
    std::vector<int> buffer(n, 1);
    for (int i = 1; i < n; i++)
        buffer[i] = buffer[i / 2] + i;
    return buffer[n - 1];
}

int main()
{
    int result = kernel(9);
    std::printf("%d %u\n", result, calls);
}
