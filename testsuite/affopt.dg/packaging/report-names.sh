#!/bin/bash
# Refusals that differ only in the variable that they name count as one cause.
set -euo pipefail

cat >unit.c <<'END'
#include <stdlib.h>
void use(void *);
static inline void *wrapper(int n) { return malloc(n); }
void first(int n) { char *line = malloc(n); use(line); free(line); }
void second(int n) { char *word = malloc(n); use(word); free(word); }
void unnamed(int n) { void *p = wrapper(n + 1); use(p); free(p); }
END
read -ra cc <<<"$CC"
"${cc[@]}" -O2 -fplugin="$PLUGIN" -fsave-optimization-record -fopt-info-missed=remarks -c unit.c
grep -q "for 'line'" remarks
"$PRIVATE_PREFIX/bin/affopt-report" --json . >report.json
[ "$(grep -c '"cause"' report.json)" = 1 ]
grep -q '"count": 3' report.json
