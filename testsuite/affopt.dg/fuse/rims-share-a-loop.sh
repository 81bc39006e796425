#!/bin/bash
# The loops over two rims share no cache line, and yet become one.
set -euo pipefail

read -ra cc <<<"$CC"
tests=$TOP/testsuite/affopt.dg
"${cc[@]}" -O2 -fplugin="$PLUGIN" -fplugin-arg-affopt-dump -I"$tests" -c "$tests/fuse/rims-of-a-row.c"
grep -q 'loop i1, of line 6 8,.*vectorised' ./*.affopt
