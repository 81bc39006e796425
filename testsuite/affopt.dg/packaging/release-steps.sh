#!/bin/bash
# make check-release runs again only what has not passed for the same plugin.
# shellcheck source=../support/recipes.sh
. "$TOP/testsuite/affopt.dg/support/recipes.sh"

cat >stand-in <<END
#!/bin/sh
cd '$PWD'
shift
echo "\$*\$TESTS" >>ran
[ "\$1" != "\$REBUILDING" ] || echo rebuilt >>plugin.so
[ "\$1" != "\$FAILING" ]
END
release() {
    : >ran
    MAKE="sh '$PWD/stand-in'" PYTHONPATH=$TOP python3 -m testsuite.release --plugin plugin.so \
        --work marks "$@" >log 2>&1
}
echo first >plugin.so

# A failure does not stop the others, and is all that the next run repeats.
if FAILING=check-limits TESTS=narrowed release; then exit 1; fi
grep -q '^limits: FAILED' log
grep -qx 'check-packages PACKAGES=lapack' ran
grep -qx 'check-random ARGS=--first 18000 --count 2000' ran
if grep narrowed ran; then exit 1; fi
steps=$(wc -l <ran)
if release --list; then exit 1; fi
[ ! -s ran ]
[ "$(grep ': left$' log)" = 'limits: left' ]
release
[ "$(cat ran)" = check-limits ]
release
[ ! -s ran ]
grep -q "passed $steps of $steps steps" log

# A step that fails when run again loses its mark.
if FAILING=check-flags release --again flags; then exit 1; fi
release
[ "$(cat ran)" = check-flags ]

# Another plugin starts afresh, and a step during which it changed does not count.
echo second >plugin.so
release 'host-*' "version-$GCC_MAJOR" --gcc "${CC%% *}"
[ "$(wc -l <ran)" = 3 ]
grep -qxF "check-versions GCCS=${CC%% *}" ran
if REBUILDING=check-memory release memory; then exit 1; fi
grep -q 'the plugin changed' log
echo second >plugin.so
release memory 'host-*'
[ "$(cat ran)" = check-memory ]

if release memroy; then exit 1; fi
grep -q 'no step matches memroy' log
