#!/bin/sh
# help, version, the macro, the dump file, optimisation records and the time report.
set -eu
compile() {
    "$CC" -O2 -fplugin="$PLUGIN" -I"$TOP/testsuite/affopt.dg" "$@" unit.c
}
printf '#include "support/scratch.h"\nSCRATCH_KERNEL(kernel, n)\n' >unit.c

compile -S -fplugin-arg-affopt-help 2>&1 | grep -q 'stack-limit=BYTES'
compile -S -fplugin-arg-affopt-version 2>&1 | grep -q '^affopt [0-9.]* for GCC'
compile -E -dM | grep -q '^#define __AFFOPT__ 1$'
compile -S -fplugin-arg-affopt-dump
grep -q 'affopt-stack: moved' unit.c.*t.affopt
compile -S -fsave-optimization-record
gzip -dc unit*.opt-record.json.gz | grep -q 'affopt-stack: moved'
compile -S -ftime-report 2>&1 | grep -q '^ affopt  *:'
