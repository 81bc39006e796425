// Scalars share nothing between iterations, so the loop keeps its promise and is vectorised.
// flags: -fopenmp-simd
// asm: paddd|add\s+v[0-9]+\.4s
#include <stdio.h>
#include <stdlib.h>

__attribute__((noipa)) static int kernel(const int *in, int *out)
{
    int sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < 1024; i++) {
        int *pair = malloc(2 * sizeof *pair); // remark: to registers
        pair[0] = in[i];
        pair[1] = 0;
        if (in[i] & 1)
            pair[1] = in[i] + 3;
        sum += out[i] = pair[0] + pair[1];
        free(pair);
    }
    return sum;
}

int main(void)
{
    static int in[1024] = {1, 2, 3}, out[1024];
    printf("%d\n", kernel(in, out));
}
