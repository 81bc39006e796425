// Adds each worker's private buffer of velocities into the shared one, through a table of pointers.
#include "workload.h"

volatile int g_count = 20000, g_workers = 12, g_rounds = 900;

struct triple {
  float u, v, w;
};

__attribute__((noinline)) void merge(int count, int workers, struct triple *restrict total,
                                     struct triple **restrict part) {
#ifdef BY_HAND
  for (int t = 0; t < workers; t++)
    for (int p = 0; p < count; p++) {
#else
  for (int p = 0; p < count; p++)
    for (int t = 0; t < workers; t++) {
#endif
      total[p].u += part[t][p].u;
      total[p].v += part[t][p].v;
      total[p].w += part[t][p].w;
    }
}

int main(void) {
  int count = g_count, workers = g_workers, rounds = g_rounds;
  struct triple *total = calloc(count, sizeof *total), **part = malloc(workers * sizeof *part);
  if (!total || !part) return 1;
  for (int t = 0; t < workers; t++) {
    if (!(part[t] = malloc(count * sizeof **part))) return 1;
    for (int p = 0; p < count; p++) {
      part[t][p].u = rnd();
      part[t][p].v = rnd();
      part[t][p].w = rnd();
    }
  }
  double t0 = now();
  for (int k = 0; k < rounds; k++) merge(count, workers, total, part);
  print_seconds_since(t0);
  printf("%016llx\n", (unsigned long long)hash(0, total, count * sizeof *total));
  for (int t = 0; t < workers; t++) free(part[t]);
  free(part), free(total);
  return 0;
}
