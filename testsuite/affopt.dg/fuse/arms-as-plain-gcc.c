// At -O3 GCC itself converts ahead of the condition, so the fused loop need not stay scalar.
// expect: compiles
// levels: -O3
// max-gcc: 12

void quantise(int n, int *restrict level, float *restrict scaled, const float *restrict a)
{
    for (int i = 0; i < n; i++)
        scaled[i] = a[i] * 255;
    for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
        level[i] = scaled[i] < 255 ? (int)scaled[i] : 255;
}
// asm: cvttps2dq|fcvtzs\s+v
