#!/bin/bash
# affopt-report agrees with the remarks, counts a file once, and survives odd input.
# shellcheck source=../support/recipes.sh
. "$TOP/testsuite/affopt.dg/support/recipes.sh"

report=$PRIVATE_PREFIX/bin/affopt-report
name=$'odd "%s{0}\e\xff.c'
mv example.c "$name"
cat >>"$name" <<'END'
int *kept[2];
void keep(int n) { int *p = malloc(n); *p = 1; kept[0] = p; if (n > 9) free(p); }
END

fails_with() {
    if "$report" "${@:2}" >/dev/null 2>errors; then return 1; fi
    grep -q "$1" errors
}

fails_with 'compile with -fsave-optimization-record'
fails_with 'nowhere: no such file' nowhere
fails_with 'not a whole number' --top -1

mkdir one two
for folder in one two; do
    $CC -O2 -specs="$SPECS" -fsave-optimization-record -fopt-info-optimized-missed=$folder/remarks \
        -c "$name" -o $folder/example.o
done
applied=$(grep -ac 'optimized: *affopt-' one/remarks)
refused=$(grep -ac 'missed: *affopt-' one/remarks)

"$report" --json --list | python3 -c "
import json, sys
report = json.load(sys.stdin)
assert sum(t['applied'] for t in report['transformations'].values()) == $applied > 0
assert sum(r['count'] for r in report['refusals']) == $refused > 0
assert len(report['remarks']) == $applied + $refused
assert [name[:11] for name in report['files']] == ['odd \"%s{0}\x1b']"
"$report" --list >text
grep -qF 'odd "%s{0}\x1b' text
grep -q 'Commonest causes of refusal' text

echo junk >cut.opt-record.json.gz
fails_with 'cut.opt-record.json.gz: not a readable record file'
