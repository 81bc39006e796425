// Sizes of small neighbourhoods in a large graph; each search allocates a queue for the worst case.
#include "workload.h"

volatile int g_nodes = 200000, g_rounds = 30;

__attribute__((noinline)) int reach(int n, const int *left, const int *right, int *count) {
#ifdef BY_HAND
  int *queue = malloc(n * sizeof *queue);
  if (!queue) return -1;
#endif
  for (int start = 0; start < n; start++) {
#ifndef BY_HAND
    int *queue = malloc(n * sizeof *queue);
    if (!queue) return -1;
#endif
    int tail = 0;
    queue[tail++] = start;
    for (int head = 0; head < tail && tail + 2 <= n; head++) {
      int node = queue[head];
      if (left[node] >= 0) queue[tail++] = left[node];
      if (right[node] >= 0) queue[tail++] = right[node];
    }
    count[start] += tail;
#ifndef BY_HAND
    free(queue);
#endif
  }
#ifdef BY_HAND
  free(queue);
#endif
  return 0;
}

int main(void) {
  int n = g_nodes, status = 0;
  int *left = calloc(n, sizeof *left), *right = calloc(n, sizeof *right);
  int *count = calloc(n, sizeof *count);
  if (!left || !right || !count) abort();
  for (int i = 0; i < n; i++) left[i] = i % 4 ? i - 1 : -1, right[i] = i % 8 == 7 ? i - 5 : -1;
  double t0 = now();
  for (int r = 0; r < g_rounds; r++) status |= reach(n, left, right, count);
  print_seconds_since(t0);
  print_checksum(status, count, n * sizeof *count);
  free(left), free(right), free(count);
}
