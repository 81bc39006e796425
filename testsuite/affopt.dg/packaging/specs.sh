#!/bin/bash
# The specs file loads the plugin for every language and for LTO, before users' arguments.
# shellcheck source=../support/recipes.sh
. "$TOP/testsuite/affopt.dg/support/recipes.sh"

read -ra cc <<<"$CC -O2 -fopt-info-optimized"
cc+=("-specs=$SPECS")

transforms "${cc[@]}" -c example.c
transforms "${cc[@]}" -specs="$SPECS" -c example.c
transforms "${cc[@]}" -flto example.c -lm
leaves_alone "${cc[@]}" -fplugin-arg-affopt-disable -c example.c
LD_LIBRARY_PATH=$PRIVATE_PREFIX/lib/affopt transforms "${cc[@]}" -fplugin=affopt.so -c example.c

echo __AFFOPT__ | $CXX -specs="$SPECS" -E -P -x c++ - | grep -qx 1
echo end >empty.f90
$FC -specs="$SPECS" -fplugin-arg-affopt-version -c empty.f90 2>&1 | grep -q '^affopt [0-9]'
