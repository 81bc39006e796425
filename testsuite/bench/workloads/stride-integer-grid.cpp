// Smooths a height map held in a grid class, whose int cells may alias its own int sizes.
#include "workload.h"
#include <vector>

volatile int g_rows = 300, g_cols = 410, g_sweeps = 400;

class Grid {
public:
  Grid(int rows, int cols) : rows_(rows), cols_(cols), cells_(size_t(rows) * cols) {}
  int &operator()(int r, int c) { return cells_[r * cols_ + c]; }
  int operator()(int r, int c) const { return cells_[r * cols_ + c]; }
  uint64_t checksum() const { return hash(0, cells_.data(), cells_.size() * sizeof(int)); }

  __attribute__((noinline)) void smooth(const Grid &g) {
#ifdef BY_HAND
    const int rows = rows_, cols = cols_, pitch = g.cols_;
    for (int r = 1; r < rows - 1; r++) {
      int *out = &cells_[r * cols];
      const int *in = &g.cells_[r * pitch];
      for (int c = 1; c < cols - 1; c++)
        out[c] = (in[c - pitch] + in[c + pitch] + in[c - 1] + in[c + 1] + 4 * in[c]) >> 3;
    }
#else
    for (int r = 1; r < rows_ - 1; r++)
      for (int c = 1; c < cols_ - 1; c++)
        (*this)(r, c) = (g(r - 1, c) + g(r + 1, c) + g(r, c - 1) + g(r, c + 1) + 4 * g(r, c)) >> 3;
#endif
  }

private:
  int rows_, cols_;
  std::vector<int> cells_;
};

int main() {
  int rows = g_rows, cols = g_cols, sweeps = g_sweeps;
  Grid a(rows, cols);
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < cols; c++) a(r, c) = int(1e6 * rnd());
  Grid b = a;
  double t0 = now();
  for (int s = 0; s < sweeps; s++) b.smooth(a), a.smooth(b);
  print_seconds_since(t0);
  print_checksum(a.checksum(), nullptr, 0);
}
