// A matrix product that is already in the good order, on matrices held in structs.
#include "workload.h"
#define REAL float
#include "product.h"

struct matrix {
  size_t rows, columns, pitch;
  float *at;
};

KERNEL void accumulate(const struct matrix *a, const struct matrix *b, struct matrix *c) {
#ifdef BY_HAND
  add_product(c->rows, c->columns, a->columns, a->at, a->pitch, 1, b->at, b->pitch, 1, c->at,
              c->pitch);
#else
  for (size_t i = 0; i < c->rows; i++)
    for (size_t k = 0; k < a->columns; k++) {
      float factor = a->at[i * a->pitch + k];
      for (size_t j = 0; j < c->columns; j++) c->at[i * c->pitch + j] += factor * b->at[k * b->pitch + j];
    }
#endif
}

static struct matrix matrix(size_t rows, size_t columns) {
  return (struct matrix){rows, columns, columns + 5, floats(rows * (columns + 5))};
}

int main(void) {
  struct matrix a = matrix(900, 1100), b = matrix(1100, 1300), c = matrix(900, 1300);
  double start = now();
  accumulate(&a, &b, &c);
  print_seconds_since(start);
  print_checksum(0, c.at, sizeof *c.at * c.rows * c.pitch);
}
