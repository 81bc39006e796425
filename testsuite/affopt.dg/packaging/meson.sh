#!/bin/bash
# Meson takes the specs file from the environment, also under LTO.
# shellcheck source=../support/recipes.sh
. "$TOP/testsuite/affopt.dg/support/recipes.sh"

needs meson ninja
cat >meson.build <<'END'
project('example', 'c')
executable('example', 'example.c', link_args: '-lm')
END

CFLAGS="-specs=$SPECS -fopt-info-optimized" meson setup --buildtype=release -Db_lto=true out
transforms meson compile -C out
