// Where GCC vectorises the loops anyway, short calls leave the guard before it compares arrays.
// levels: -O3
// want: fuse
// at-most: instructions 1.04
#include <stdio.h>

__attribute__((noipa)) void two_stages(int n, const float *in, float *middle, float *out,
                                       const float *weight)
{
    for (int i = 0; i < n; i++)
        middle[i] = 0.5f * in[i] + weight[i];
    for (int i = 0; i < n; i++)
        out[i] = 0.25f * middle[i] - weight[i];
}

int main(void)
{
    static float block[48], weight[48] = {1, 2, 3};
    for (int call = 0; call < 50000; call++)
        two_stages(48, block, block, block, weight);
    printf("%a\n", block[2]);
}
