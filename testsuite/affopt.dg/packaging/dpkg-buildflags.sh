#!/bin/bash
# The fragment for debian/rules adds to a package's flags, unless the package opts out.
# shellcheck source=../support/recipes.sh disable=SC2016
. "$TOP/testsuite/affopt.dg/support/recipes.sh"

needs dpkg-buildflags
affopt="-include $PRIVATE_PREFIX/share/affopt/affopt.mk"
dpkg='include /usr/share/dpkg/buildflags.mk'
from_shell='CFLAGS := $(shell dpkg-buildflags --get CFLAGS)'

# The last target takes its flags as dh does: from the environment, or else from dpkg-buildflags.
write_rules() {
    printf '%s\n' "$@" >rules
    cat >>rules <<'END'
compile = $(CC) -fopt-info-optimized -S example.c
variables: ; $(compile) $(CFLAGS)
dh: ; $(compile) $${CFLAGS-`dpkg-buildflags --get CFLAGS`}
END
}

works() {
    write_rules "$@"
    for target in variables dh; do
        transforms make -sf rules $target
        if grep 'lack affopt' log; then return 1; fi
        leaves_alone make -sf rules $target DEB_BUILD_MAINT_OPTIONS='hardening=+all noaffopt'
        leaves_alone make -sf rules $target AFFOPT_ARGS='no-fuse disable'
    done
}

works 'DEB_CFLAGS_MAINT_APPEND = -Wall' "$affopt" "$dpkg"
works 'DPKG_EXPORT_BUILDFLAGS = 1' "$dpkg" "$affopt"
works "export $from_shell" "$affopt"

write_rules "$affopt"
transforms make -sf rules dh
CFLAGS=-O2 transforms make -sf rules dh
transforms make -sf rules variables CFLAGS=-O2

# What the fragment cannot reach, it names.
write_rules "$affopt" "$from_shell"
transforms make -sf rules variables || grep -q 'rules:2 takes from dpkg-buildflags lack affopt' log
write_rules 'FLAGS := $(shell dpkg-buildflags --export=configure)' "$affopt"
make -sf rules dh 2>log
grep -q 'rules:1 takes from dpkg-buildflags lack affopt' log

# The opt-out holds where the machine adds affopt to every package, and where it has no affopt.
export XDG_CONFIG_HOME=$PWD
mkdir dpkg
echo "APPEND CFLAGS -specs=$SPECS -fplugin-arg-affopt-no-stack" >dpkg/buildflags.conf
opt_out='export DEB_BUILD_MAINT_OPTIONS += noaffopt'
for target in variables dh; do
    write_rules "$dpkg"
    transforms make -sf rules $target
    write_rules "$opt_out" "$affopt" "$dpkg"
    leaves_alone make -sf rules $target
    write_rules "$opt_out" 'DPKG_EXPORT_BUILDFLAGS = 1' "$dpkg" "$affopt"
    leaves_alone make -sf rules $target
done
rm dpkg/buildflags.conf
write_rules "$opt_out" '-include nowhere/affopt.mk' "$dpkg"
leaves_alone make -sf rules variables
