#!/bin/bash
# Tidying a fast path does not reshape the other loops of its function.
set -euo pipefail

cat >unit.c <<'END'
void both(int n, int k, double **rows, double *a, double *sums, double c, double s)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            sums[j] += a[i * n + j];
    for (int j = k; j < n - 1; j++) {
        c = __builtin_hypot(c, s);
        if (j != k)
            sums[j - 1] = c;
        sums[j + 1] = c * sums[j];
        for (int i = 0; i < n; i++) {
            double t = c * rows[i][j] + s * rows[i][j + 1];
            rows[i][j + 1] = c * rows[i][j + 1] - s * rows[i][j];
            rows[i][j] = t;
        }
    }
}
END
read -ra cc <<<"$CC"

# The statements of the second nest as the vectoriser gets them, without their numbers.
rotations() {
    "${cc[@]}" -O2 -fdump-tree-ch_vect-lineno=dump -ftree-vectorize -c unit.c "$@"
    grep -E '^ *\[unit.c:([7-9]|1[0-4]):' dump | tr -d 0-9
}

rotations >plain
rotations -fplugin="$PLUGIN" -fopt-info-optimized=remarks >affopt
grep -q 'unit.c:[34]:.*affopt-reorder' remarks
grep -q hypot plain
diff plain affopt
