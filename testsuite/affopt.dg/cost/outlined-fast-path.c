// Short calls must not pay for the frame of a tiled nest, nor for where its code pushes their loops.
// flags: -fstack-protector-strong
// expect: compiles
// want: tile
// asm: \ndense\.affopt\.0:
// asm: \.p2align 6,,
// no-asm: \ndense:([^\n]*\n(?!\t\.size))*[^\n]*__stack_chk_fail
void dense(long n, float *out, const float *in, const float *weight)
{
    for (long i = 0; i < n; i++)
        for (long j = 0; j < n; j++) {
            float sum = 0;
            for (long k = 0; k < n; k++)
                sum += in[i * n + k] * weight[j * n + k];
            out[i * n + j] = sum;
        }
}
