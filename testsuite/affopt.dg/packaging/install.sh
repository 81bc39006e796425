#!/bin/bash
# A staged installation works by both names, and uninstalling leaves no file.
# shellcheck source=../support/recipes.sh
. "$TOP/testsuite/affopt.dg/support/recipes.sh"

stage="$PWD/a stage"
in_top() {
    make -s -C "$TOP" "$@" PLUGIN="$PLUGIN" LOADER="$PRIVATE_PREFIX/lib/affopt/affopt.so" \
        -o "$PLUGIN" -o "$PRIVATE_PREFIX/lib/affopt/affopt.so" DESTDIR="$stage" prefix=/opt/x
}
read -ra cc <<<"$CC -O2 -fopt-info-optimized -c example.c"

in_top install
plugins=$stage$(realpath "$($CC -print-file-name=plugin)")
libraries=$stage$("$TOP/plugin/make/toolchain" system-libdir)
transforms "${cc[@]}" -iplugindir="$plugins" -fplugin=affopt
LD_LIBRARY_PATH=$libraries transforms "${cc[@]}" -fplugin=affopt.so
grep -q -- '-fplugin=/opt/x/lib/affopt/affopt.so' "$stage/opt/x/share/affopt/affopt.specs"

# For a GCC that has no build, the loader prints one note and the compilation goes on.
LD_LIBRARY_PATH=$libraries leaves_alone "${cc[@]}" -iplugindir=other/9/plugin -fplugin=affopt.so
[ "$(grep -c 'note: affopt has no usable build.*(other/9).*installed for.*make install' log)" = 1 ]

# Another GCC's build keeps the shared files in place.
install -D "$PLUGIN" "$stage/opt/x/lib/affopt/other/9/affopt.so"
in_top uninstall
[ ! -e "$plugins/affopt.so" ]
LD_LIBRARY_PATH=$libraries transforms "${cc[@]}" -iplugindir=other/9/plugin -fplugin=affopt.so

rm "$stage/opt/x/lib/affopt/other/9/affopt.so"
in_top uninstall
[ -z "$(find "$stage" ! -type d)" ]
