// The second test of a clamp raises no new flag if its bound is a number, which the guard checks.
// expect: compiles
// levels: -O2
// Later versions refuse to vectorise it themselves.
// max-gcc: 13

void clamp(int n, float *a, const float *b, float low, float high)
{
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++) { // remark: optimized: loop vectorized
            float v = b[y * n + x] * 3;
            a[y * n + x] = v < low ? low : (v > high ? high : v);
        }
}
