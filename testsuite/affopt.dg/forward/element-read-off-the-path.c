// Only the fallback uses what the last round left in the temporary.
#include <stdio.h>
#include <stdlib.h>

enum { N = 2000 };

__attribute__((noipa)) static void note(int value)
{
    printf("%d\n", value);
}

__attribute__((noipa)) static void churn(int rounds, int *a, int *b)
{
    int *t = calloc(N, sizeof *t);
    for (int r = 0; r < rounds; r++) {
        for (int i = 0; i < N; i++)
            a[i] += r;
        int last = t[7];
        t[7] = 0;
        if (__builtin_expect(r == 3, 0))
            note(last);
        for (int i = 0; i < N; i++)
            t[i] = a[i] * 5 + 1;
        for (int i = 0; i < N; i++)
            b[i] += t[i] * t[i];
    }
    free(t);
}

int main(void)
{
    static int a[N], b[N];
    churn(5, a, b);
    printf("%d %d\n", a[7], b[7]);
}
