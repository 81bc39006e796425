// Clean-ups are cold, so GCC calls the destructor there and keeps the vector's fields in memory.
// at-most: heap-calls 0.6
#include <cstdio>
#include <vector>

using Vector = std::vector<double>;

#define KERNEL(name, factor)                                                                       \
    __attribute__((noipa)) Vector name(const Vector &a)                                            \
    {                                                                                              \
        Vector t(a.size()), result(a.size());                                                      \
        for (size_t i = 0; i < a.size(); i++)                                                      \
            t[i] = a[i] * factor;                                                                  \
        for (size_t i = 0; i < a.size(); i++)                                                      \
            result[i] = t[i] * t[i];                                                               \
        return result;                                                                             \
    }

KERNEL(first, 3)
KERNEL(second, 5)
KERNEL(third, 7)

int main()
{
    Vector a(1000, 0.5);
    for (int round = 0; round < 30; round++) {
        a[round] = round;
        printf("%g %g %g\n", first(a)[round], second(a)[999], third(a)[0]);
    }
}
