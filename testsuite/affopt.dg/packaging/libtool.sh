#!/bin/bash
# libtool drops -fplugin from links but keeps -specs, so LTO still gets the plugin.
# shellcheck source=../support/recipes.sh
. "$TOP/testsuite/affopt.dg/support/recipes.sh"

needs autoreconf automake libtoolize
cat >configure.ac <<'END'
AC_INIT([example], [1])
AM_INIT_AUTOMAKE([foreign])
LT_INIT([disable-static])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
END
cat >Makefile.am <<'END'
lib_LTLIBRARIES = libexample.la
libexample_la_SOURCES = example.c
END

autoreconf -i
./configure CFLAGS="-O2 -flto -specs=$SPECS"
make libexample.la CFLAGS="-O2 -flto -specs=$SPECS" LDFLAGS=-Wc,-fopt-info-optimized >log 2>&1
grep -q 'optimized: *affopt-' log
