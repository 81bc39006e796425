#!/bin/bash
# The two listings of doc/tuning.md are refused and tiled as the page says.
# shellcheck source=../support/recipes.sh
. "$TOP/testsuite/affopt.dg/support/recipes.sh"

awk '/^```$/ { file = "" } file { print >file } /^```c$/ { file = "listing-" ++n ".c" }' \
    "$TOP/doc/tuning.md"
$CC -O2 -specs="$SPECS" -fsave-optimization-record -c listing-1.c listing-2.c
"$PRIVATE_PREFIX/bin/affopt-report" --list >remarks
grep -E '^listing-1.c:(9|1[0-4]):.* missed: .*call' remarks
if grep -E '^listing-1.c:.* optimized: affopt-tile' remarks; then exit 1; fi
grep '^listing-2.c:13:.* optimized: affopt-tile' remarks
