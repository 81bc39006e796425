// A block filter on packed real spectra (one real, pairs, one real), with its sizes and buffers in a
// state struct: weigh the blocks, apply them, and adapt them through a scratch row. Such libraries are
// built at -O2. By hand: one overlap check, vector loops, and four energy sums at once.
#include <math.h>
#include "workload.h"

struct filter {
  int bins, blocks;
  float *past, *taps, *share, *sum, *miss, *pace, *scratch;
};
volatile int g_bins = 256, g_blocks = 8, g_frames = 40000;

#ifdef BY_HAND
static int apart(const void *a, size_t na, const void *b, size_t nb) {
  return (uintptr_t)a + na <= (uintptr_t)b || (uintptr_t)b + nb <= (uintptr_t)a;
}
#endif

#ifdef BY_HAND
#ifdef __FMA__
// GCC 12.2's vectoriser forms fmaddsub even under -ffp-contract=off.
__attribute__((target("no-fma,no-avx512f")))
#endif
__attribute__((noinline, optimize("O3"))) static void fast(int n, int blocks, const float *restrict past, float *restrict taps,
    float *restrict share, float *restrict sum, const float *restrict miss, const float *restrict pace, float *restrict scratch) {
  for (int b = 0; b < blocks; b += 4) {
    float e[4] = {1, 1, 1, 1};
    for (int i = 0; i < n; i++)
      for (int k = 0; k < 4; k++) e[k] += taps[(b + k) * n + i] * taps[(b + k) * n + i];
    for (int k = 0; k < 4; k++) share[b + k] = 1e-5f / e[k];
  }
  memset(sum, 0, n * sizeof *sum);
  for (int b = 0; b < blocks; b++) {
    const float *x = past + b * n, *t = taps + b * n;
    sum[0] += x[0] * t[0];
    for (long i = 1; i < n - 1; i += 2) sum[i] += x[i] * t[i] - x[i + 1] * t[i + 1], sum[i + 1] += x[i + 1] * t[i] + x[i] * t[i + 1];
    sum[n - 1] += x[n - 1] * t[n - 1];
  }
  for (int b = blocks - 1; b >= 0; b--) {
    const float *x = past + b * n;
    scratch[0] = share[b] * pace[0] * (x[0] * miss[0]);
    for (long k = 1; k < n / 2; k++) {
      long i = 2 * k - 1;
      float g = share[b] * pace[k];
      scratch[i] = g * (x[i] * miss[i] + x[i + 1] * miss[i + 1]), scratch[i + 1] = g * (x[i] * miss[i + 1] - x[i + 1] * miss[i]);
    }
    scratch[n - 1] = share[b] * pace[n / 2] * (x[n - 1] * miss[n - 1]);
    for (int i = 0; i < n; i++) taps[b * n + i] += scratch[i];
  }
}
#endif

static inline void apply(const float *x, const float *t, float *sum, int n, int blocks) {
  int i;
  for (i = 0; i < n; i++) sum[i] = 0;
  for (; blocks > 0; blocks--, x += n, t += n) {
    sum[0] += x[0] * t[0];
    for (i = 1; i < n - 1; i += 2) {
      sum[i] += x[i] * t[i] - x[i + 1] * t[i + 1];
      sum[i + 1] += x[i + 1] * t[i] + x[i] * t[i + 1];
    }
    sum[i] += x[i] * t[i];
  }
}

static inline void nudge(const float *pace, float share, const float *x, const float *miss, float *to, int n) {
  int i, k;
  to[0] = share * pace[0] * (x[0] * miss[0]);
  for (i = k = 1; i < n - 1; i += 2, k++) {
    float g = share * pace[k];
    to[i] = g * (x[i] * miss[i] + x[i + 1] * miss[i + 1]);
    to[i + 1] = g * (x[i] * miss[i + 1] - x[i + 1] * miss[i]);
  }
  to[i] = share * pace[k] * (x[i] * miss[i]);
}

__attribute__((noinline)) void frame(struct filter *f) {
  int n = f->bins, blocks = f->blocks;
#ifdef BY_HAND
  const float *at[] = {f->taps, f->share, f->sum, f->scratch, f->past, f->miss, f->pace};
  int size[] = {n * blocks, blocks, n, n, n * blocks, n, n / 2 + 1}, ok = n % 2 == 0 && blocks % 4 == 0;
  for (int a = 0; a < 4; a++)
    for (int b = a + 1; b < 7; b++) ok &= apart(at[a], 4ul * size[a], at[b], 4ul * size[b]);
  if (ok) {
    fast(n, blocks, f->past, f->taps, f->share, f->sum, f->miss, f->pace, f->scratch);
    return;
  }
#endif
  for (int b = 0; b < blocks; b++) {
    float e = 1;
    for (int i = 0; i < n; i++) e += f->taps[b * n + i] * f->taps[b * n + i];
    f->share[b] = 1e-5f / e;
  }
  apply(f->past, f->taps, f->sum, n, blocks);
  for (int b = blocks - 1; b >= 0; b--) {
    nudge(f->pace, f->share[b], f->past + b * n, f->miss, f->scratch, n);
    for (int i = 0; i < n; i++) f->taps[b * n + i] += f->scratch[i];
  }
}

static float *noise(int n) {
  float *p = malloc(sizeof *p * n);
  if (!p) exit(1);
  for (int i = 0; i < n; i++) p[i] = rnd() - 0.5;
  return p;
}

int main(void) {
  int n = g_bins, m = g_blocks, frames = g_frames;
  static struct filter f;
  f.bins = n, f.blocks = m, f.past = noise(n * m), f.taps = noise(n * m), f.share = noise(m);
  f.sum = noise(n), f.miss = noise(n), f.pace = noise(n), f.scratch = noise(n);
  double t0 = now();
  for (int i = 0; i < frames; i++) frame(&f);
  print_seconds_since(t0);
  printf("%016llx\n", (unsigned long long)hash(hash(0, f.taps, 4ul * n * m), f.sum, 4ul * n));
  return 0;
}
