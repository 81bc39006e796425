// Block matching: for each shift, squared differences and their running box sums, in a vector of
// vectors with unsigned subscripts. By hand: no wrap-around, so the first loop vectorises and the second
// keeps its left neighbour in a register.
#include <math.h>
#include "workload.h"
#include <vector>
using std::vector;

volatile unsigned g_w = 288, g_h = 288, g_box = 8, g_reach = 4, g_reps = 8;

__attribute__((noinline)) void match(const vector<float> &pic, vector<vector<float>> &cost, unsigned w, unsigned h,
                                     unsigned box, unsigned reach) {
  const unsigned edge = 16, span = 2 * reach + 1;
  vector<float> sq(w * h);
  for (unsigned sy = 0; sy <= reach; sy++)
    for (unsigned sx = 0; sx < span; sx++) {
      const int shift = int(sy * w + sx) - int(reach);
      const unsigned slot = sy * span + sx;
#ifdef BY_HAND
      const bool tame = uint64_t(w) * h < 1u << 31 && w > 2 * edge && reach <= edge && box <= edge;
      const long W = w, B = box, n = W - 2 * edge;
      if (tame)
        for (long y = edge; y < h - edge; y++) {
          const float *a = &pic[y * W + edge], *b = a + shift;
          float *o = &sq[y * W + edge];
          for (long x = 0; x < n; x++) o[x] = (b[x] - a[x]) * (b[x] - a[x]);
        }
      else
#endif
        for (unsigned y = edge; y < h - edge; y++)
          for (unsigned x = edge, at = y * w + edge; x < w - edge; x++, at++)
            sq[at] = (pic[at + shift] - pic[at]) * (pic[at + shift] - pic[at]);
      float corner = 0;
      for (unsigned y = 0; y < box; y++)
        for (unsigned x = 0; x < box; x++) corner += sq[(edge + y) * w + edge + x];
      cost[slot][edge * w + edge] = corner;
      for (unsigned at = edge * w + edge; at + 1 < edge * w + w - edge; at++) {
        float run = cost[slot][at];
        for (unsigned y = 0; y < box; y++) run += sq[at + y * w + box] - sq[at + y * w];
        cost[slot][at + 1] = run;
      }
      for (unsigned y = edge + 1; y < h - edge; y++) {
        unsigned above = (y - 1) * w + edge, at = y * w + edge + 1, far = (y + box - 1) * w + edge + box;
        float run = cost[slot][above];
        for (unsigned x = 0; x < box; x++) run += sq[above + box * w + x] - sq[above + x];
        cost[slot][above + w] = run;
#ifdef BY_HAND
        if (tame) {
          float *c = &cost[slot][y * W + edge];
          const float *lo = &sq[far - 1], *hi = lo - B * W;
          for (long x = 1; x < n; x++) c[x] = run = run + c[x - W] - c[x - W - 1] + lo[x] - lo[x - B] - hi[x] + hi[x - B];
          continue;
        }
#endif
        for (unsigned x = edge + 1; x < w - edge; x++, at++, far++)
          cost[slot][at] = cost[slot][at - 1] + cost[slot][at - w] - cost[slot][at - w - 1] + sq[far] - sq[far - box] -
                           sq[far - box * w] + sq[far - box * w - box];
      }
    }
}

int main() {
  unsigned w = g_w, h = g_h, reach = g_reach, reps = g_reps;
  vector<float> pic(w * h);
  for (float &p : pic) p = 255 * rnd();
  vector<vector<float>> cost((reach + 1) * (2 * reach + 1), vector<float>(w * h, 1));
  double t0 = now();
  for (unsigned i = 0; i < reps; i++) match(pic, cost, w, h, g_box, reach);
  print_seconds_since(t0);
  uint64_t sum = 0;
  for (auto &c : cost) sum = hash(sum, c.data(), 4 * c.size());
  printf("%016llx\n", (unsigned long long)sum);
  return 0;
}
