// Header search: joins each name to every include directory and probes a table of known paths.
#include "workload.h"

volatile int g_names = 4000, g_dirs = 6, g_rounds = 120;

enum { SLOTS = 1 << 16 };

static const char *dirs[] = {"src", "../include", "/usr/include", "/usr/local/include",
                             "third_party/zlib/include", "/usr/include/x86_64-linux-gnu"};

static unsigned slot_of(const char *s) {
  unsigned h = 5381;
  while (*s) h = h * 33 + (unsigned char)*s++;
  return h % SLOTS;
}

#ifndef BY_HAND
static char *path_join(const char *dir, const char *name) {
  size_t size = strlen(dir) + strlen(name) + 2;
  char *path = malloc(size);
  if (!path) return NULL;
  snprintf(path, size, "%s/%s", dir, name);
  return path;
}
#endif

__attribute__((noinline)) int resolve(const char *name, const char **search, int count,
                                      const uint8_t *known) {
  for (int d = 0; d < count; d++) {
#ifdef BY_HAND
    size_t size = strlen(search[d]) + strlen(name) + 2;
    char small[256], *path = size <= sizeof small ? small : malloc(size);
    if (!path) return -2;
    snprintf(path, size, "%s/%s", search[d], name);
    int found = known[slot_of(path)];
    if (path != small) free(path);
    if (found) return d;
#else
    char *path = path_join(search[d], name);
    if (!path) return -2;
    if (known[slot_of(path)]) {
      free(path);
      return d;
    }
    free(path);
#endif
  }
  return -1;
}

int main(void) {
  int names = g_names, count = g_dirs, rounds = g_rounds;
  char (*name)[320] = calloc(names, sizeof *name);
  uint8_t *known = malloc(SLOTS);
  if (!name || !known) return 1;
  for (int i = 0; i < SLOTS; i++) known[i] = rnd() < 0.15;
  for (int k = 0; k < names; k++) {
    int len = k % 1000 == 999 ? 300 : 4 + 12 * rnd();
    for (int i = 0; i < len; i++) name[k][i] = 'a' + 26 * rnd();
    strcat(name[k], ".h");
  }
  uint64_t sum = 0;
  double t0 = now();
  for (int r = 0; r < rounds; r++)
    for (int k = 0; k < names; k++) {
      int dir = resolve(name[k], dirs, count, known);
      sum = hash(sum, &dir, sizeof dir);
    }
  fprintf(stderr, "seconds: %.6f\n", now() - t0);
  printf("%016llx\n", (unsigned long long)sum);
  free(name), free(known);
  return 0;
}
