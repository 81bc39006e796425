// Once the loops are unrolled nothing uses the buffer, and plain GCC deletes it whatever its size.
// levels: -O3
// no-asm: (call|jmp|bl)\s+(malloc|free)
// want: stack
#include <stdio.h>
#include <stdlib.h>

__attribute__((noipa)) static int folded(int n, const int *x)
{
    int *p = malloc(n * sizeof *p);
    for (int k = 0; k < 12; k++)
        p[k] = x[k] * k;
    int sum = 0;
    for (int k = 0; k < 12; k++)
        sum += p[11 - k] * x[k];
    free(p);
    return sum;
}

int main(void)
{
    static const int x[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    printf("%d %d\n", folded(12, x), folded(5000, x));
}
