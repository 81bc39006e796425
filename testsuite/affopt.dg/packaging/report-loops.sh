#!/bin/bash
# affopt-report --perf gives each loop its samples, and the remarks that bear on it.
# shellcheck source=../support/recipes.sh
. "$TOP/testsuite/affopt.dg/support/recipes.sh"

needs_perf

cat >'my loops.c' <<'END'
enum { N = 4000 };
unsigned a[N], b[N];
__attribute__((noipa)) void tick(void) {}
__attribute__((noipa)) void nested(int rounds, int n)
{
    unsigned *x = a;
    for (int round = 0; round < rounds; round++) {
        tick();
        for (int i = 0; i < n; i++)
            x[i] = 1000 / (x[i] | 1);
    }
    tick();
}
__attribute__((noipa)) void fused(int n, unsigned *x, unsigned *y)
{
    for (int i = 0; i < n; i++)
        x[i] = x[i] * x[i] + 3;
    for (int i = 0; i < n; i++)
        y[i] += x[i];
}
int main(void)
{
    for (int round = 0; round < 40000; round++)
        fused(N, a, b);
    nested(20000, N);
}
END
report=$PRIVATE_PREFIX/bin/affopt-report
profile() {
    $CC -O2 -specs="$SPECS" -fsave-optimization-record "$@" 'my loops.c' -o loops
    record --output perf.data ./loops
    "$report" --perf perf.data >text
}

profile -g
"$report" --perf perf.data --json >report.json
python3 - <<'END'
import json
hot = {function["function"]: function for function in json.load(open("report.json"))["hot_functions"]}
inner, outer = hot["nested"]["loops"]
assert (inner["file"], inner["line"], outer["line"]) == ("my loops.c", 9, 7), hot["nested"]
assert inner["share"] > 0.8 * hot["nested"]["share"], hot["nested"]
assert inner["cause"].startswith("no change to the loop"), inner
assert [(r["line"], "'tick'" in r["text"]) for r in inner["remarks"]] == [(7, True)], inner
assert not outer["cause"], "its remark says that already"
# The remark of a fusion stands at the second loop, and bears on both.
assert {loop["line"] for loop in hot["fused"]["loops"]} == {16, 18}, hot["fused"]
for loop in hot["fused"]["loops"]:
    assert "fuse" in [r["transformation"] for r in loop["remarks"] if r["applied"]], loop
END
grep -A1 '%  nested' text | grep '% in the loop at my loops.c:9$'
grep 'my loops.c:9:.* left alone: no change' text

# With no lines in the profile, every loop is explained.
profile
if grep 'in the loop at my' text; then exit 1; fi
grep 'my loops.c:9:.* left alone: no change' text
grep 'my loops.c:18:.* optimized: affopt-fuse' text

$CC -O2 -specs="$SPECS" -fsave-optimization-record -fopt-info-all=shown -c 'my loops.c'
if grep 'affopt: loop' shown; then exit 1; fi
