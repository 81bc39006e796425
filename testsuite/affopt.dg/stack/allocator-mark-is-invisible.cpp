// Marking std::allocator's calls does not let GCC drop them.
// args: only=fuse
// expect: compiles unchanged
#include <vector>

int kernel(int n)
{
    std::vector<int> unused;
    unused.reserve(8);
    return n;
}
