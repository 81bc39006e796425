#!/bin/bash
# The RPM macros add to a package's flags, unless the package opts out.
# shellcheck source=../support/recipes.sh
. "$TOP/testsuite/affopt.dg/support/recipes.sh"

needs rpmbuild
build() {
    cat >example.spec <<END
$1
Name: example
Version: 1
Release: 1
Summary: Example
License: GPL-3.0-or-later
%description
%build
%affopt_set_build_flags
$CC \$CFLAGS -O2 -fopt-info-optimized -c "$PWD/example.c"
END
    rpmbuild -bc --nodeps --load "$PRIVATE_PREFIX/lib/rpm/macros.d/macros.affopt" \
        --dbpath "$PWD/db" --define "_topdir $PWD/top" example.spec 2>&1 | sed '/^+/d'
}

transforms build ''
leaves_alone build '%undefine _affopt_build'
leaves_alone build '%global affopt_args no-fuse disable'
