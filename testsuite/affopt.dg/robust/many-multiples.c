// Subscripts with many different multiples make each of isl's operations slow.
// expect: compiles
// levels: -O2
#define FROM(i, first) for (int i = first; i < n; i++)
#define NEST FROM(i, 0) FROM(j, i) FROM(k, j) FROM(l, k) FROM(m, l) FROM(o, m)

// remark: missed: affopt-.*would take too long
void deep(int n, int *a) {
  int t[4096];
  NEST t[3 * i + 5 * j + 7 * k + 11 * l + 13 * m + 17 * o] = a[o];
  NEST a[o] += t[19 * i + 23 * j + 29 * k + 31 * l + 37 * m + 41 * o];
}

#define FOUR(x, k) x(k) x(k + 1) x(k + 2) x(k + 3)
#define MANY(x) FOUR(x, 0) FOUR(x, 4) FOUR(x, 8) FOUR(x, 12) FOUR(x, 16) FOUR(x, 20) FOUR(x, 24) FOUR(x, 28)
#define STORE(k) t[(k + 1) * i] = a[i] + k;
#define LOAD(k) b[i] += t[(k + 2) * i + 1];

void wide(int n, int *a, int *b) {
  int t[100000];
  FROM(i, 0) { MANY(STORE) }
  FROM(i, 0) { MANY(LOAD) }
}
