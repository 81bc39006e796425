// Edit distances between short words, with two heap rows whose pointers are swapped.
#include "workload.h"

volatile int g_words = 2200;

static int least(int a, int b) { return a < b ? a : b; }

__attribute__((noinline)) int distance(const char *a, int n, const char *b, int m) {
#ifdef BY_HAND
  int small[2][64];
  int *above = m < 64 ? small[0] : malloc((m + 1) * sizeof *above);
  int *row = m < 64 ? small[1] : malloc((m + 1) * sizeof *row);
#else
  int *above = malloc((m + 1) * sizeof *above), *row = malloc((m + 1) * sizeof *row);
#endif
  if (!above || !row) abort();
  for (int j = 0; j <= m; j++) above[j] = j;
  for (int i = 1; i <= n; i++) {
    row[0] = i;
    for (int j = 1; j <= m; j++)
      row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
    int *swap = above;
    above = row, row = swap;
  }
  int result = above[m];
#ifdef BY_HAND
  if (m < 64) return result;
#endif
  free(above), free(row);
  return result;
}

int main(void) {
  int count = g_words;
  char(*words)[8] = malloc(count * sizeof *words);
  int *total = calloc(count, sizeof *total);
  if (!words || !total) abort();
  for (int w = 0; w < count; w++)
    for (int i = 0; i < 8; i++) words[w][i] = 'a' + (int)(6 * rnd());
  double t0 = now();
  for (int v = 0; v < count; v++)
    for (int w = 0; w < count; w++) total[v] += distance(words[v], 3 + v % 4, words[w], 3 + w % 4);
  print_seconds_since(t0);
  print_checksum(0, total, count * sizeof *total);
  free(words), free(total);
}
