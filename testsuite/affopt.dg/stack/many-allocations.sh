#!/bin/sh
# Past its limits the plugin says so, and the frame stays small.
set -eu
{
    echo '#include <stdlib.h>'
    echo 'int kernel(int n, int at) { int total = 0, *p;'
    for _ in $(seq 300); do
        echo 'p = malloc(12); p[at] = total; total += p[n] + 1; free(p);'
    done
    echo 'return total; }'
} >many.c
"$CC" -O2 -fplugin="$PLUGIN" -fchecking -fopt-info-optimized-missed=remarks -fstack-usage -S many.c
test "$(grep -c 'optimized: affopt-stack' remarks)" -eq 64
grep -q 'too many buffers' remarks
test "$(cut -f2 many.su)" -lt 4096

# Every free may be given every earlier buffer, which must not take a test for each pair.
{
    echo '#include <stdlib.h>'
    echo 'int kernel(int n, int at) { int total = at, *p = 0;'
    for i in $(seq 100); do
        echo "if (total & $i) { free(p); p = malloc(n + $i); } total += p[at];"
    done
    echo 'free(p); return total; }'
} >merged.c
"$CC" -O2 -fplugin="$PLUGIN" -fopt-info-missed=merged -S merged.c
grep -q 'too many to follow' merged
test "$(grep -c cmp merged.s)" -lt 1000
