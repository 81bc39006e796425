#!/bin/bash
# GCC's own dumps and reports work beside the plugin, and do not change the code.
set -euo pipefail

read -ra cc <<<"$CC"
compile() {
    "${cc[@]}" -O2 -fplugin="$PLUGIN" "$TOP/doc/example.c" "$@"
}

compile -S -o expected.s -fopt-info-optimized=remarks
grep -q affopt-fuse remarks

for flag in -fdump-tree-all -fdump-tree-all-all -fdump-tree-all-graph -fdump-ipa-all \
    -fdump-rtl-all -fdump-statistics -fdump-statistics-stats -fdump-statistics-details \
    -fdump-passes -fopt-info-all -fprofile-report -ftime-report -fmem-report; do
    compile -S -o dumped.s "$flag" 2>log || { cat log; exit 1; }
    cmp expected.s dumped.s
done
compile -flto -fdump-tree-all -fdump-ipa-all -o linked -lm

test -z "$(find . -name '*\**')"
