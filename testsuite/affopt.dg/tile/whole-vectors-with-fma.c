// Where the target has FMAs that the user forbids, products must still stay in vectors.
// flags: -mavx2 -mfma
// expect: compiles
// want: tile
// asm: vmulpd\s.*%ymm
// no-asm: vfmadd|vunpckhpd
void accumulate(long n, double *c, const double *a, const double *b)
{
    for (long i = 0; i < n; i++)
        for (long k = 0; k < n; k++)
            for (long j = 0; j < n; j++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
}
