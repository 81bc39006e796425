// Iterations that the user declared independent stop being so once they share a slot.
// flags: -fopenmp-simd
// want: stack
#include <stdio.h>
#include <stdlib.h>

__attribute__((noipa)) static void kernel(int n, int *restrict out, int write, int read)
{
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int *cells = malloc(64 * sizeof *cells);
        cells[write] = out[i] * 3;
        out[i] = cells[read] + 1;
        free(cells);
    }
}

int main(void)
{
    int out[64];
    for (int i = 0; i < 64; i++)
        out[i] = i;
    kernel(64, out, 5, 5);
    for (int i = 0; i < 64; i++)
        printf("%d\n", out[i]);
}
