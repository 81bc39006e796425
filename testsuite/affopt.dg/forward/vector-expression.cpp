// An expression of value-returning operators ends as one loop, with only its result allocated.
// want: fuse forward
// at-most: heap-calls 0.45
#include <cstdio>
#include <vector>

using Vec = std::vector<double>;

inline Vec operator+(const Vec &a, const Vec &b)
{
    Vec r(a.size());
    for (std::size_t i = 0; i < a.size(); i++)
        r[i] = a[i] + b[i];
    return r;
}

inline Vec operator*(const Vec &a, const Vec &b)
{
    Vec r(a.size());
    for (std::size_t i = 0; i < a.size(); i++)
        r[i] = a[i] * b[i];
    return r;
}

__attribute__((noipa)) Vec kernel(const Vec &x, const Vec &y)
{
    return (x * y + x) * (y + y) + x * x;
}

int main()
{
    for (std::size_t n = 0; n < 3000; n += n / 8 + 1)
        for (int round = 0; round < 10; round++) {
            Vec r = kernel(Vec(n, 0.3 * n), Vec(n + round / 9, 1.7));
            std::printf("%zu %a\n", r.size(), n ? r[n / 2] : 0.0);
        }
}
