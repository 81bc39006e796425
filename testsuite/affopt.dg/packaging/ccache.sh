#!/bin/bash
# With CCACHE_EXTRAFILES, ccache hits until the plugin changes, and not after.
# shellcheck source=../support/recipes.sh
. "$TOP/testsuite/affopt.dg/support/recipes.sh"

needs ccache
# DejaGnu sets this.
unset CCACHE_DISABLE
cp -r "$PRIVATE_PREFIX/lib/affopt" .
builds=("$PWD"/affopt/*/*/affopt.so)
export CCACHE_DIR=$PWD/cache CCACHE_EXTRAFILES=${builds[0]} LD_LIBRARY_PATH=$PWD/affopt
sed 's|-fplugin=/[^}]*|-fplugin=affopt.so|' "$SPECS" >affopt.specs
read -ra cc <<<"$CC"

misses_after_compiling() {
    ccache "${cc[@]}" -O2 -specs=affopt.specs -c example.c
    ccache --print-stats | awk '$1 == "cache_miss" { print $2 }'
}

[ "$(misses_after_compiling)" = 1 ]
[ "$(misses_after_compiling)" = 1 ]
echo >>"${builds[0]}"
[ "$(misses_after_compiling)" = 2 ]
