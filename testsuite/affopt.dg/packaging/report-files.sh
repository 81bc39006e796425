#!/bin/bash
# affopt-report keeps files of one name apart, and prints any name on any terminal.
# shellcheck source=../support/recipes.sh
. "$TOP/testsuite/affopt.dg/support/recipes.sh"

report=$PRIVATE_PREFIX/bin/affopt-report
compile() {
    (cd "$1" && $CC -O2 -specs="$SPECS" -fsave-optimization-record -fopt-info-all -c "$2" -o "$3") 2>log
}
files() {
    "$report" --json "$@" | python3 -c 'import json, sys; print(*sorted(json.load(sys.stdin)["files"]))'
}

mkdir left right objects
cp example.c left
cp example.c right
compile left example.c ../objects/left.o
compile left example.c ../objects/left-again.o
compile right example.c ../objects/right.o
if grep 'compiled in' log; then exit 1; fi
[ "$(files objects)" = 'left/example.c right/example.c' ]
[ "$("$report" --list objects | grep -c ^left/)" = "$(grep -cE '(optimized|missed): *affopt-' log)" ]

# A file that shares no folder with the current one keeps its whole path.
here=$(pwd -P)
[ "$(cd / && files "$here/objects")" = "$here/left/example.c $here/right/example.c" ]

# The records of release 0.1.0 do not say where the compiler ran.
mkdir released
for name in a:7 a-again:7 b:9; do
    gzip >"released/${name%:*}.opt-record.json.gz" <<END
[{"format": "1"}, [], [{"kind": "success", "message": ["affopt-tile: tiled\n"], "function": "f",
  "location": {"file": "util.c", "line": ${name#*:}, "column": 3}}]]
END
done
[ "$(files released/b*)" = util.c ]
[ "$(files released)" = \
    'util.c (in released/a-again.opt-record.json.gz) util.c (in released/b.opt-record.json.gz)' ]
"$report" released >text
grep -qE '^tile +2 +0 +0$' text
grep -qE '^reorder +0 +0 +0$' text

mkdir accents
cp example.c accents/größe.c
compile accents größe.c size.o
PYTHONIOENCODING=utf-8 "$report" --list accents >text
grep -q '^accents/größe.c:' text
LC_ALL=C PYTHONCOERCECLOCALE=0 PYTHONUTF8=0 "$report" --list accents >text
grep -qF 'accents/gr\xf6\xdfe.c:' text
