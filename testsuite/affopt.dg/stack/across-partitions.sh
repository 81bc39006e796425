#!/bin/sh
# Under LTO, what a callee does is known even where another partition compiles it or its clone.
set -eu
cat >callees.c <<'END'
int *kept;
__attribute__((noinline, noclone)) int reads(const int *p, int n) { return p[n / 2] + p[n - 1]; }
__attribute__((noinline)) int second_kept(int unused, int *read, int *keep, int n)
{
    kept = keep;
    return read[n - 1] + keep[n - 1];
}
END
cat >main.c <<'END'
#include <stdlib.h>
extern int *kept;
int reads(const int *p, int n), second_kept(int unused, int *read, int *keep, int n);
__attribute__((noipa)) int kernel(int n)
{
    int *a = calloc(n, sizeof *a);
    int *b = calloc(n, sizeof *b);
    int result = reads(a, n) + second_kept(0, a, b, n);
    free(a);
    return result;
}
int main(void) { int result = kernel(5); free(kept); return result; }
END
"$CC" -O2 -flto -flto-partition=max -fplugin="$PLUGIN" -fchecking -fopt-info-optimized-missed \
    main.c callees.c 2>remarks
./a.out
grep -q 'main.c:6:.*optimized: affopt-stack' remarks
grep -q 'main.c:7:.*may keep it' remarks
