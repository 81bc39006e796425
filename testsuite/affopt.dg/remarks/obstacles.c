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
