#!/bin/bash
# A buffer that is meant to outlive its function gets no remark, and no refusal is said twice.
set -euo pipefail

cat >unit.c <<'END'
#include <stdlib.h>
void use(void *);
void *kept;
void *returned(int n) { return malloc(n); }
void stored(int n) { kept = malloc(n); }
void borrowed(int n) { kept = malloc(n); use(0); free(kept); }
static inline void lend(int n) { void *p = malloc(n); use(p); free(p); }
void twice(int n) { lend(n); lend(2 * n); }
END
read -ra cc <<<"$CC"
"${cc[@]}" -O2 -fplugin="$PLUGIN" -fopt-info-missed=remarks -c unit.c
[ "$(grep affopt-stack remarks | cut -d: -f2 | sort -n | xargs)" = "6 7" ]
