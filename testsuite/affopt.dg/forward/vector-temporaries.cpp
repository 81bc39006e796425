// The length check, the empty case, the zero fill and the clean-ups of std::vector hide nothing.
// want: forward
// at-most: heap-bytes 0.1
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

using Vec = std::vector<double>;

__attribute__((noipa)) double with_algorithms(const Vec &a)
{
    Vec squares(a.size());
    std::transform(a.begin(), a.end(), squares.begin(), [](double x) { return x * x; });
    return std::accumulate(squares.begin(), squares.end(), 0.0);
}

__attribute__((noipa)) void reversed(const double *a, int n, double *out)
{
    Vec copy(a, a + n);
    for (int i = 0; i < n; i++)
        out[i] += copy[n - 1 - i];
}

int main()
{
    for (int n : {0, 1, 2, 37, 5000}) {
        Vec a(n), b(n);
        std::iota(a.begin(), a.end(), 0.25);
        reversed(a.data(), n, a.data());
        for (int round = 0; round < 100; round++) {
            reversed(a.data(), n, b.data());
            std::printf("%a\n", with_algorithms(b));
        }
    }
}
