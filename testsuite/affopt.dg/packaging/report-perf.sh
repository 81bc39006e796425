#!/bin/bash
# affopt-report --perf gives each hot function its share of the samples and its own remarks.
# shellcheck source=../support/recipes.sh
. "$TOP/testsuite/affopt.dg/support/recipes.sh"

needs_perf

cat >hot.cpp <<'END'
#include <cstdlib>
volatile int rounds = 30000000;
int *volatile kept;
#define SPIN for (volatile int i = 0; i < rounds; i = i + 1)
struct solver {
    __attribute__((noipa)) solver(int n)
    {
        volatile int *p = (int *)malloc(n * sizeof *p);
        SPIN p[i % n] = i;
        free((void *)p);
    }
};
__attribute__((noipa)) void leak(int n)
{
    int *p = (int *)malloc(n * sizeof *p);
    SPIN p[i % n] = i;
    kept = p;
    if (n > 9)
        free(p);
}
void outside();
int main() { solver s(8); leak(8); outside(); }
END
echo 'void outside() { for (volatile int i = 0; i < 60000000; i = i + 1); }' >outside.cpp
$CXX -O2 -c outside.cpp
$CXX -O2 -g -specs="$SPECS" -fsave-optimization-record hot.cpp outside.o -o hot

report=$PRIVATE_PREFIX/bin/affopt-report
record -g --output 'a profile' ./hot
"$report" --perf 'a profile' --json >report.json
python3 - <<'END'
import json
report = json.load(open("report.json"))
assert {"transformations", "files", "refusals"} < set(report)
shares = [function["share"] for function in report["hot_functions"]]
assert shares == sorted(shares, reverse=True) and 99 < sum(shares) < 101, shares
hot = {function["function"]: function for function in report["hot_functions"]}
def stack_remarks(name):
    return {(r["line"], r["applied"]) for r in hot[name]["remarks"] if r["transformation"] == "stack"}
assert stack_remarks("solver::solver(int)") == {(8, True)}, hot
assert stack_remarks("leak(int)") == {(15, False)}, hot
assert not hot["outside()"]["recorded"] and not hot["outside()"]["remarks"], hot
END

"$report" --perf 'a profile' >text
sed -n '/%  leak(int)  (hot)$/,/%  /p' text | grep 'hot.cpp:15:.* missed: affopt-stack'
grep -A1 '%  outside()' text | grep 'in no record'
[ "$("$report" --perf 'a profile' --top 2 | grep -c '^ *[0-9.]*%  ')" = 2 ]

"$report" --perf 'a profile' --lines --json >lines.json
python3 - <<'END'
import json
hot = {function["function"]: function for function in json.load(open("lines.json"))["hot_functions"]}
for name, line in (("solver::solver(int)", 9), ("leak(int)", 16)):
    lines = hot[name]["lines"]
    assert (lines[0]["file"], lines[0]["line"]) == ("hot.cpp", line), lines
    assert abs(sum(each["share"] for each in lines) - hot[name]["share"]) < 0.5, hot[name]
assert hot["outside()"]["lines"] == [], "it has no debug information"
END
"$report" --perf 'a profile' --lines >text
grep -A1 '%  leak(int)' text | grep 'hottest lines: hot.cpp:16 [0-9]*%'
if "$report" --lines 2>errors; then exit 1; fi
grep -q 'needs --perf' errors

for bad in nowhere hot.cpp; do
    if "$report" --perf $bad 2>errors; then exit 1; fi
    grep -q '^affopt-report: ' errors
done
