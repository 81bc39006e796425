#!/bin/bash
# Several -fopt-info flags add up for the plugin's remarks, as they do for GCC's own.
set -euo pipefail
cp "$TOP/doc/example.c" .
echo 'int *kept; void keep(int n) { int *p = malloc(n); *p = 1; kept = p; if (n > 9) free(p); }' \
    >>example.c

# expect KINDS FLAG...
expect() {
    rm -f remarks
    $CC -O2 -fplugin="$PLUGIN" -shared -fPIC example.c "${@:2}" 2>>remarks
    local kinds
    kinds=$(sed -En 's/.* (optimized|missed): +affopt-.*/\1/p' remarks | sort -u | xargs)
    [ "$kinds" = "$1" ] || { echo "${*:2} prints '$kinds', not '$1'"; exit 1; }
}

expect 'missed optimized' -fopt-info-optimized -fopt-info-missed
expect 'missed optimized' -fopt-info-missed -fopt-info -flto
expect 'missed optimized' -fopt-info-missed=remarks -fopt-info-loop-optimized=remarks
expect missed -fopt-info-missed -fopt-info-vec-optimized
expect optimized -fopt-info-inline-missed -fopt-info-optimized
expect '' -fopt-info-vec-all -fopt-info-inline-all
