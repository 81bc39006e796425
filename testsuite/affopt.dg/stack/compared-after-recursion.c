// A slot that was given back shares its address with the next, so it must not be compared.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noipa)) static void unknown(void) {}

__attribute__((noipa)) static int count_first(int n, int rounds)
{
    char *first = malloc(n); // remark: missed: affopt-stack: .*needed after
    int count = snprintf(first, n, "%d", n);
    unknown();
    char *second = malloc(n); // remark: optimized: affopt-stack
    count += snprintf(second, n, "%d", rounds);
    char *a = first, *b = second;
    for (int i = 0; i < rounds; i++) {
        count += a == first;
        char *swapped = a;
        a = b;
        b = swapped;
    }
    free(first);
    free(second);
    return count;
}

int main(void)
{
    printf("%d\n", count_first(100, 10));
}
