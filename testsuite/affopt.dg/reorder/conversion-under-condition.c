// A real that no integer holds raises a flag if it is converted ahead of its condition.
// args: tile-size=2
// flags: -lm
#include <fenv.h>
#include <stdio.h>

enum {
    N = 19,
    M = 37
};

__attribute__((noipa)) static void hash_columns(int n, int m, const float *a, unsigned *hashes)
{
    for (int j = 0; j < m; j++) {
        unsigned hash = 0;
        for (int i = 0; i < n; i++) { // remark: optimized: affopt-reorder
            float v = a[i * m + j];
            int digit = v < 1e9F ? (int)v : 7;
            hash = hash * 3 + digit;
        }
        hashes[j] = hash;
    }
}

int main(void)
{
    static float a[N * M];
    unsigned hashes[M];
    for (int i = 0; i < N * M; i++)
        a[i] = i % 3 ? (float)i : 1e30F;
    feclearexcept(FE_INVALID);
    hash_columns(N, M, a, hashes);
    int is_invalid = fetestexcept(FE_INVALID);
    for (int j = 0; j < M; j++)
        printf("%u\n", hashes[j]);
    return is_invalid;
}
