// An allocator that relies on the size given to operator delete.
#include <cstdlib>
#include <new>

void *operator new(std::size_t bytes)
{
    auto *block = static_cast<std::size_t *>(std::malloc(bytes + 2 * sizeof bytes));
    *block = bytes;
    return block + 2;
}

void operator delete(void *p) noexcept
{
    std::free(p ? static_cast<std::size_t *>(p) - 2 : nullptr);
}

void operator delete(void *p, std::size_t bytes) noexcept
{
    if (p && static_cast<std::size_t *>(p)[-2] != bytes)
        std::abort();
    operator delete(p);
}
