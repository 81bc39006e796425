// Arc lengths of cubic Bezier curves; de Casteljau's algorithm works on a std::vector copy.
#include "workload.h"
#include <cmath>
#include <cstring>
#include <memory>
#include <vector>

volatile int g_curves = 24000, g_points = 4, g_samples = 256;

struct Point { double x, y; };

static Point lerp(Point a, Point b, double t) {
  return {a.x + t * (b.x - a.x), a.y + t * (b.y - a.y)};
}

static Point evaluate(const std::vector<Point> &control, double t) {
#ifdef BY_HAND
  if (control.size() <= 16) {
    Point p[16];
    std::memmove(p, control.data(), control.size() * sizeof(Point));
    for (size_t level = control.size() - 1; level > 0; level--)
      for (size_t i = 0; i < level; i++) p[i] = lerp(p[i], p[i + 1], t);
    return p[0];
  }
#endif
  std::vector<Point> p = control;
  for (size_t level = p.size() - 1; level > 0; level--)
    for (size_t i = 0; i < level; i++) p[i] = lerp(p[i], p[i + 1], t);
  return p[0];
}

__attribute__((noinline)) double arc_length(const std::vector<Point> &control, int samples) {
  if (control.empty()) return 0;
  Point last = control.front();
  double length = 0;
  for (int k = 1; k <= samples; k++) {
    Point p = evaluate(control, double(k) / samples);
    length += std::sqrt((p.x - last.x) * (p.x - last.x) + (p.y - last.y) * (p.y - last.y));
    last = p;
  }
  return length;
}

int main() {
  int count = g_curves, points = g_points, samples = g_samples;
  std::vector<std::vector<Point>> curves(count);
  for (int c = 0; c < count; c++)
    for (int i = 0; i < (c % 2000 == 1999 ? 20 : points); i++) curves[c].push_back({rnd(), rnd()});
  std::vector<double> length(count);
  double t0 = now();
  for (int c = 0; c < count; c++) length[c] = arc_length(curves[c], samples);
  fprintf(stderr, "seconds: %.6f\n", now() - t0);
  printf("%016llx\n", (unsigned long long)hash(0, length.data(), count * sizeof(double)));
  return 0;
}
