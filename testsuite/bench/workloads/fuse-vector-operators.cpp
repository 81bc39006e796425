// Heun steps of logistic growth for 5000 populations, with value-returning vector operators.
#include "workload.h"
#include <cstring>
#include <memory>
#include <vector>

volatile size_t g_n = 5000, g_steps = 4800;

using Vec = std::vector<double>;

inline Vec operator+(const Vec &a, const Vec &b) {
  Vec r(a.size());
  for (size_t i = 0; i < a.size(); i++) r[i] = a[i] + b[i];
  return r;
}

inline Vec operator-(const Vec &a, const Vec &b) {
  Vec r(a.size());
  for (size_t i = 0; i < a.size(); i++) r[i] = a[i] - b[i];
  return r;
}

inline Vec operator*(const Vec &a, const Vec &b) {
  Vec r(a.size());
  for (size_t i = 0; i < a.size(); i++) r[i] = a[i] * b[i];
  return r;
}

inline Vec operator*(double s, const Vec &a) {
  Vec r(a.size());
  for (size_t i = 0; i < a.size(); i++) r[i] = s * a[i];
  return r;
}

__attribute__((noinline)) Vec heun(const Vec &x, const Vec &rate, const Vec &cap, double dt) {
#ifdef BY_HAND
  Vec r(x.size());
  for (size_t i = 0; i < x.size(); i++) {
    double k1 = rate[i] * x[i] * (cap[i] - x[i]);
    double y = x[i] + dt * k1;
    double k2 = rate[i] * y * (cap[i] - y);
    r[i] = x[i] + (dt / 2) * (k1 + k2);
  }
  return r;
#else
  Vec k1 = rate * x * (cap - x);
  Vec y = x + dt * k1;
  Vec k2 = rate * y * (cap - y);
  return x + (dt / 2) * (k1 + k2);
#endif
}

int main() {
  size_t n = g_n, steps = g_steps;
  Vec x(n), rate(n), cap(n);
  for (size_t i = 0; i < n; i++) x[i] = 0.01 + rnd(), rate[i] = 0.5 + rnd(), cap[i] = 1 + rnd();
  double t0 = now();
  for (size_t k = 0; k < steps; k++) x = heun(x, rate, cap, 1e-4);
  fprintf(stderr, "seconds: %.6f\n", now() - t0);
  printf("%016llx\n", (unsigned long long)hash(0, x.data(), n * sizeof(double)));
  return 0;
}
