#!/bin/bash
# A single loop gets a remark only if a profile calls it hot.
set -eu

cat >ratios.c <<'END'
unsigned a[1000];
__attribute__((noipa)) void hot(int n)
{
    for (int i = 0; i < n; i++)
        a[i] = 1000 / (a[i] | 1);
}
__attribute__((noipa)) void cold(int n)
{
    for (int i = 0; i < n; i++)
        a[i] = 2000 / (a[i] | 1);
}
int main(int argc, char **argv)
{
    (argc > 1 ? cold : hot)(1000);
}
END
$CC -O2 -fprofile-generate ratios.c -o ratios
./ratios
$CC -O2 -fplugin="$PLUGIN" -fopt-info-missed=guessed ratios.c -o ratios
$CC -O2 -fplugin="$PLUGIN" -fopt-info-missed=measured -fprofile-use ratios.c -o ratios
if grep affopt guessed; then exit 1; fi
grep '^ratios.c:4:.*affopt-reorder: no change to the loop' measured
[ "$(grep -c affopt measured)" = 1 ]
