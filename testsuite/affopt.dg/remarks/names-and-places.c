// A remark names the variable, stands at the call of an allocator's wrapper, and names the file of a
// line that it cites.
// expect: compiles
#include <stdlib.h>

void use(void *);

static inline void *checked_malloc(size_t bytes) {
  void *p = malloc(bytes); // no-remark: affopt-stack
  if (!p) abort();
  return p;
}

void wrapped(int n) {
  double *a = checked_malloc(n * 8); // remark: missed: affopt-stack: .*\('use'\)$
  int *b = checked_malloc(n * 4); // remark: missed: affopt-stack: .*\('use'\)$
  char *line = malloc(n); // remark: missed: affopt-stack: .*\('use'\), for 'line'$
  use(a), use(b), use(line);
  free(a), free(b), free(line);
}

void diagonal(int n, float *grid) {
  for (int x = 0; x < n - 1; x++)
    for (int y = 0; y < n - 1; y++) { // remark: missed: affopt-reorder: .*before its turn, for 'grid', written at line 26 and used at line 25$
      float next = grid[(y + 1) * n + x];
      grid[y * n + x + 1] = 2 * next;
    }
}

static void (*volatile sink)(void *);

static inline __attribute__((always_inline)) int lends(int n, int is_lent) {
  char *text = calloc(n, 1); // remark: affopt-stack: .*, for 'text', in the copy in '(keeps|gives)'
  text[n / 2] = 1;
  if (is_lent) sink(text);
  int middle = text[n / 3];
  free(text);
  return middle;
}

int keeps(int n) { return lends(n, 0); }
int gives(int n) { return lends(n, 1); }

static inline void doubled(int n, double *t, const double *x);

// remark: optimized: affopt-fuse: fused with the loop at line 3 of 'elsewhere.h' \(checked
// remark: elsewhere.h:3:.*optimized: affopt-forward: .*, for 'scaled' \(checked
void two_files(int n, const double *x, double *y) {
  double *scaled = malloc(n * sizeof *scaled);
  doubled(n, scaled, x);
  for (int i = 0; i < n; i++) y[i] = scaled[i] + x[i];
  free(scaled);
}

#line 2 "elsewhere.h"
static inline void doubled(int n, double *t, const double *x) {
  for (int i = 0; i < n; i++) t[i] = 2 * x[i];
}
