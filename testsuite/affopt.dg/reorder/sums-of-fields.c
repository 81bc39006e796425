// The expanded sums of a struct's fields are interleaved, for strips that are full or not.
#include "support/grid.h"

struct triple {
  float u, v, w;
};

KERNEL void merge(int count, int workers, struct triple *restrict total, struct triple *restrict part) {
  for (int p = 0; p < count; p++)
    for (int t = 0; t < workers; t++) { // remark: optimized: affopt-reorder: strips
      total[p].u += part[t * count + p].u;
      total[p].v -= part[t * count + p].v;
      total[p].w += part[t * count + p].w;
    }
}

int main(void) {
  static struct triple total[600], part[600 * 20];
  for (int count = 255; count < 600; count += 85) {
    for (int i = 0; i < 20 * count; i++) part[i] = (struct triple){i % 7, i % 11 * 0.3f, i % 13 * 0.7f};
    merge(count, 20, total, part);
    show((double *)total, sizeof total / 8);
  }
}
