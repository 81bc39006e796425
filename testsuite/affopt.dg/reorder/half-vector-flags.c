// Half a vector of floats would compute on its other half too.
// args: tile-size=2
// flags: -lm
// want: reorder
#include <fenv.h>
#include <stdio.h>
__attribute__((noipa)) void f(int w, int h, const float *p, float *o) {
  for (int j = 0; j < w; j++) {
    float r = 0, g = 1, u = 2, v = 3;
    for (int i = 0; i < h; i++) {
      const float *q = p + (i * w + j) * 4;
      r += q[3]; g += q[1] * r; u += q[2]; v -= q[0] + u;
    }
    o[4 * j] = r; o[4 * j + 1] = g; o[4 * j + 2] = u; o[4 * j + 3] = v;
  }
}
float p[100 * 104 * 4], o[104 * 4];
int main(void) {
  for (int w = 100; w < 104; w++) {
    int raised = 0;
    for (int at = 1; at <= 16; at++) {
      p[100 * w * 4 - at] = 3e38f;
      feclearexcept(FE_ALL_EXCEPT);
      f(w, 100, p, o);
      raised += !!fetestexcept(FE_OVERFLOW);
      p[100 * w * 4 - at] = 0;
    }
    printf("%d ", raised);
  }
  puts("");
}
