#!/bin/bash
# The fragment for debian/rules adds to a package's flags, unless the package opts out.
# shellcheck source=../support/recipes.sh
. "$TOP/testsuite/affopt.dg/support/recipes.sh"

needs dpkg-buildflags
cat >rules <<END
DEB_CFLAGS_MAINT_APPEND = -fopt-info-optimized
include $PRIVATE_PREFIX/share/affopt/affopt.mk
include /usr/share/dpkg/buildflags.mk
variables: ; \$(CC) \$(CFLAGS) -c example.c
environment: ; \$(CC) \`dpkg-buildflags --get CFLAGS\` -c example.c
END

for target in variables environment; do
    transforms make -sf rules $target
    leaves_alone make -sf rules $target DEB_BUILD_MAINT_OPTIONS='hardening=+all noaffopt'
    leaves_alone make -sf rules $target AFFOPT_ARGS='no-fuse disable'
done
