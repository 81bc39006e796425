// Both rims of a row are filled in one loop, a row later if the second reads what the first writes.
#include "support/grid.h"

KERNEL void wrap(int rows, int width, int rim, double q[rows][width + 2 * rim]) {
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < rim; x++) q[y][x] = 2 * q[y][width + x];
  for (int y = 0; y < rows; y++) // remark: optimized: affopt-fuse
    for (int x = 0; x < rim; x++) q[y][rim + width + x] = 2 * q[y][rim + x];
}

KERNEL void mirror(int rows, int width, int rim, double q[rows][width + 2 * rim]) {
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < rim; x++) q[y][x] = 2 * q[y][width + x];
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < rim; x++) q[y][rim + width + x] = 2 * q[y][rim - 1 - x];
}

int main(void) {
  for (int rim = 0; rim < 40; rim += 3)
    for (int width = 1; width < 60; width += 7) {
      int count = 30 * (width + 2 * rim);
      double *q = fenced(count);
      wrap(30, width, rim, (void *)q);
      show(q, count);
      mirror(30, width, rim, (void *)q);
      show(q, count);
    }
}
