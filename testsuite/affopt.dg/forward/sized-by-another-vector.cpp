// One loop runs to the size of the source, the other to that of the temporary.
// outputs-only-on-gcc: 11
// at-most: heap-bytes 0.1
#include <cstdio>
#include <vector>

__attribute__((noipa)) void add_update(std::vector<float> &weights, const std::vector<signed char> &update)
{
    std::vector<float> delta(update.size()); // remark: optimized: affopt-forward: .*scalar
    for (std::size_t i = 0; i < update.size(); i++)
        delta[i] = 0.25f * update[i];
    for (std::size_t i = 0; i < delta.size(); i++)
        weights[i] = 0.5f * weights[i] + delta[i];
}

int main()
{
    for (int n : {0, 1, 2, 37, 5000}) {
        std::vector<float> weights(n + 3, 1);
        std::vector<signed char> update(n);
        for (int i = 0; i < n; i++)
            update[i] = i % 100;
        for (int round = 0; round < 100; round++)
            add_update(weights, update);
        for (float weight : weights)
            std::printf("%a\n", weight);
    }
}
