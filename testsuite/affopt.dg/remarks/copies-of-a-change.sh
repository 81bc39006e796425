#!/bin/bash
# The same change to each copy of a line is said once, unless `limit` counts the changes.
set -euo pipefail

cat >unit.c <<'END'
static inline __attribute__((always_inline)) void scale_and_add(int n, double *a, double *b) {
    for (int i = 0; i < n; i++) a[i] *= 2;
    for (int i = 0; i < n; i++) b[i] += a[i];
}
void first(int n, double *a, double *b) { scale_and_add(n, a, b); }
void second(int n, double *a, double *b) { scale_and_add(n + 1, b, a); }
END
read -ra cc <<<"$CC"

fusions() {
    "${cc[@]}" -O2 -fplugin="$PLUGIN" -fplugin-arg-affopt-cost-model=unlimited "$@" \
        -fopt-info-optimized -c unit.c 2>&1 | grep -c affopt-fuse
}

[ "$(fusions)" = 1 ]
[ "$(fusions -fplugin-arg-affopt-limit=100)" = 2 ]
