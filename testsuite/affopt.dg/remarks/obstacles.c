// What keeps a loop from being analysed at all.
// expect: compiles

void device(int n, int *a, volatile int *port) {
  for (int i = 0; i < n; i++) a[i] += i;
  for (int i = 0; i < n; i++) *port = a[i]; // remark: missed: affopt-fuse: the loop has a volatile access
}

void barrier(int n, int *a, int *b) {
  for (int i = 0; i < n; i++) a[i] += i;
  for (int i = 0; i < n; i++) { // remark: missed: affopt-fuse: the loop has a volatile access or an asm
    b[i] = a[i];
    __asm__ volatile("" ::: "memory");
  }
}

struct packed { unsigned low : 3, high : 7; };
void bit_field(int n, int *a, struct packed *p) {
  for (int i = 0; i < n; i++) a[i] += i;
  for (int i = 0; i < n; i++) p[i].high = a[i]; // remark: missed: affopt-fuse: the loop accesses a bit-field
}

void early_end(int n, int *a, int *b) {
  for (int i = 0; i < n; i++) a[i] += i;
  for (int i = 0; i < n; i++) { // remark: missed: affopt-fuse: the loop may end early
    if (a[i] < 0) break;
    b[i] = a[i];
  }
}

void unrolled(int n, int *a, int *b) {
  for (int i = 0; i < n; i++) a[i] += i;
#pragma GCC unroll 4
  for (int i = 0; i < n; i++) b[i] += a[i]; // remark: missed: affopt-fuse: a pragma, or an earlier pass
}

void sentinel(int n, int *a, int *b) {
  for (int i = 0; i < n; i++) a[i] += i;
  for (int i = 0; a[i]; i++) b[i] += a[i]; // remark: missed: affopt-fuse: the number of iterations is not known
}

void complain(void) __attribute__((cold));
void recover(int n, int *a, int *b, int failed) {
  if (!failed) return;
  complain();
  for (int i = 0; i < n; i++) a[i] += i;
  for (int i = 0; i < n; i++) b[i] += a[i]; // remark: missed: affopt-fuse: the loop is rarely run
}

void ring(int start, int *a, int *b) {
  for (int i = 0; i < 1000; i++) a[(unsigned char)(start + i)] += i; // remark: missed: affopt-fuse: an index may wrap
  for (int i = 0; i < 1000; i++) b[i] += a[(unsigned char)(start + i)];
}

int *place(int) __attribute__((const));
void scatter(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] += i;
  for (int i = 0; i < n; i++) *place(i) = a[i]; // remark: missed: affopt-fuse: the loop goes through a pointer
}

// Guessing that p->next gives p again would make a fast path that never runs.
struct node { struct node *next; float *row; };
void rows_of_list(struct node *p, int count, int n, float *sum) {
  for (int k = 0; k < count; k++, p = p->next) // remark: missed: affopt-reorder: the loop goes through a pointer
    for (int i = 0; i < n; i++) sum[k] += p->row[i];
}

void by_steps(int n, int step, float *a) {
  for (int x = 0; x < n; x += step) // remark: missed: affopt-reorder: a step is not a constant
    for (int y = 0; y < n; y++) a[y * n + x] = 0;
}

void above_diagonal(int n, int j, float *a, float *c) {
  for (int i = 0; i < n; i++) // remark: missed: affopt-reorder: .*a bound is not linear
    for (int k = 0; k < (i < j ? i : j); k++) c[i] -= a[k * n + i];
}

void until_small(int n, int *e) {
  do
    for (int i = 0; i < n; i++) e[i] = e[i] ? 1000 / e[i] / 2 : 0;
  while (e[0] > 1); // remark: missed: affopt-reorder: the number of iterations is not known
}

void masked_rows(int n, float **a, const int *wanted) {
  for (int x = 0; x < n; x++) // remark: missed: affopt-reorder: a pointer, as to a row, is loaded only under
    for (int y = 0; y < n; y++)
      if (wanted[y]) a[y][x] *= 2;
}

// The assertion comes first, but a guard could check that.
float lookup(float);
void checked(int n, float *a) {
  for (int x = 0; x < n; x++) // remark: side effects .'lookup'., at line 96$
    for (int y = 0; y < n; y++) {
      if (!a) __builtin_abort();
      a[y * n + x] = lookup(a[y * n + x]);
    }
}
