#!/bin/sh
# A unit's settings hold at the link step, also where its functions are inlined into another's.
set -eu
compile() {
    "$CC" -O2 -flto -fplugin="$PLUGIN" -fchecking -I"$TOP/testsuite/affopt.dg" "$@"
}
unit() {
    printf '#include "support/scratch.h"\nSCRATCH_KERNEL(%s, n + %s)\n' "$1" "$2" >"$1.c"
    name=$1
    shift 2
    compile -c "$@" "$name.c"
}
unit usual 0
unit disabled 1 -fplugin-arg-affopt-disable
unit unstacked 2 -fplugin-arg-affopt-no-stack
unit smaller 3 -fplugin-arg-affopt-stack-limit=128
unit own 4 -fno-builtin-calloc
cat >main.c <<'END'
unsigned usual(unsigned), disabled(unsigned), unstacked(unsigned), smaller(unsigned), own(unsigned);
__attribute__((noipa)) unsigned all(unsigned n)
{
    return usual(n) + disabled(n) + unstacked(n) + smaller(n) + own(n) - 5 * usual(n);
}
int main(void) { return all(9); }
END
compile -c main.c

for flags in -g0 -g '-fno-inline -flto-partition=max'; do
    # shellcheck disable=SC2086
    compile $flags -fopt-info-optimized ./*.o 2>&1 | grep 'affopt-stack' >remarks
    ./a.out
    grep -q '^usual.c:.*at most [0-9]* bytes' remarks
    grep -q '^smaller.c:.*at most 128 bytes' remarks
    if grep -v -e '^usual.c:' -e '^smaller.c:' remarks; then
        exit 1
    fi
done

# The link step's own arguments can only switch more off.
if compile -fplugin-arg-affopt-no-stack -fopt-info-optimized ./*.o 2>&1 | grep affopt-stack; then
    exit 1
fi
