#!/bin/bash
# gdb stops on the lines of both loops after fusion, and their turns interleave.
set -euo pipefail
read -ra cc <<<"$CC"

cat >sums.c <<'END'
__attribute__((noipa)) double sums(const double *a, int n)
{
    double total = 0, squares = 0;
    for (int i = 0; i < n; i++)
        total += a[i];
    for (int i = 0; i < n; i++)
        squares += a[i] * a[i];
    return total - squares;
}

int main(void)
{
    static double a[1000];
    return sums(a, 1000) != 0;
}
END
"${cc[@]}" -O2 -g -fplugin="$PLUGIN" -fopt-info-optimized=remarks sums.c -o sums
grep -q 'affopt-fuse' remarks

gdb -nx -batch -ex 'dprintf sums.c:5,"first\n"' -ex 'dprintf sums.c:7,"second\n"' -ex run ./sums >log
turns=$(grep -xE 'first|second' log | uniq | wc -l)
[ "$turns" -ge 100 ]
