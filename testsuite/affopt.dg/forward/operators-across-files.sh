#!/bin/sh
# Under LTO, operators are inlined from another file, unless they can be replaced or have other flags.
set -eu
cat >field.h <<'END'
#include <cstdlib>
struct Field {
    long n;
    double *v;
    explicit Field(long size) : n(size), v((double *)malloc(size * sizeof(double))) {}
    Field(Field &&other) : n(other.n), v(other.v) { other.v = nullptr; }
    ~Field() { free(v); }
};
Field operator+(const Field &a, const Field &b);
END
cat >plus.cpp <<'END'
#include "field.h"
Field operator+(const Field &a, const Field &b)
{
    Field r(a.n);
    for (long i = 0; i < a.n; i++)
        r.v[i] = a.v[i] + b.v[i];
    return r;
}
END
cat >sum.cpp <<'END'
#include "field.h"
__attribute__((noipa)) Field sum(const Field &a, const Field &b) { return a + b + a + b; }
int main(int count, char **)
{
    Field a(count * 100);
    for (long i = 0; i < a.n; i++)
        a.v[i] = i;
    return sum(a, a).v[99] != 396;
}
END
link() {
    "$CXX" -O2 -flto -fPIC -fplugin="$PLUGIN" -c plus.cpp "$1"
    "$CXX" -O2 -flto -fPIC -fplugin="$PLUGIN" -fchecking -fopt-info-optimized plus.o sum.cpp "$2" 2>remarks
}
link -g -flto-partition=none
./a.out
grep -q 'sum.cpp:2:.*inlined the functions' remarks
grep -q 'its allocation is gone' remarks
link -ffast-math -flto
if grep 'inlined the functions' remarks; then exit 1; fi
link -g -shared
if grep 'inlined the functions' remarks; then exit 1; fi

# Each of the two statements keeps only its result, and a row of the second. With a limit, each
# change has its own remark.
command -v "$FC" >/dev/null || exit 0
workloads=$TOP/testsuite/bench/workloads
sed 's/g_steps = 600/g_steps = 3/' "$workloads/support/pond.F90" >pond.F90
"$FC" -O2 -ffp-contract=off "$workloads/forward-operators-across-files.F90" pond.F90 -o plain
"$FC" -O2 -ffp-contract=off -flto -fplugin="$PLUGIN" -fchecking -fopt-info-optimized \
    -fplugin-arg-affopt-limit=1000 "$workloads/forward-operators-across-files.F90" pond.F90 2>remarks
test "$(./a.out)" = "$(./plain)"
test "$(grep -c 'its allocation is gone' remarks)" -ge 8
test "$(grep -c 'rolling buffer' remarks)" -ge 1
