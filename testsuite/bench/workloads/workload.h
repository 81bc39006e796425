// What every C and C++ workload needs: a clock, repeatable input and a checksum of its result.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define KERNEL __attribute__((noinline, noipa))

// Hides a size from the compiler, as reading it from a file would.
static inline int unknown(int value) {
  volatile int hidden = value;
  return hidden;
}

static inline double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + 1e-9 * t.tv_nsec;
}

static inline double rnd(void) {
  static uint32_t s = 1;
  return ((s = s * 1664525u + 1013904223u) >> 8) / 16777216.0;
}

static inline double *doubles(size_t n) {
  double *p = (double *)malloc(n * sizeof *p);
  for (size_t i = 0; i < n; i++) p[i] = rnd() - 0.5;
  return p;
}

static inline float *floats(size_t n) {
  float *p = (float *)malloc(n * sizeof *p);
  for (size_t i = 0; i < n; i++) p[i] = (float)(rnd() - 0.5);
  return p;
}

static inline uint64_t hash(uint64_t h, const void *p, size_t bytes) {
  for (size_t i = 0; i < bytes; i += 8) {
    uint64_t v = 0;
    if (bytes - i >= 8) memcpy(&v, (const char *)p + i, 8);
    else memcpy(&v, (const char *)p + i, bytes - i);
    h = (h ^ (h >> 32) ^ v) * 0x9e3779b97f4a7c15u;
  }
  return h;
}

static inline void print_seconds_since(double start) {
  fprintf(stderr, "seconds: %.6f\n", now() - start);
}

static inline void print_checksum(uint64_t h, const void *p, size_t bytes) {
  printf("%016llx\n", (unsigned long long)hash(h, p, bytes));
}
