// The loops over the first and last columns could fuse, but the nest between them takes the time.
// no-remark: optimized: affopt-fuse
#include <stdio.h>

__attribute__((noipa)) void spread(int n, int m, const float *in, float *edges, float *out)
{
    float last = 0;
    for (int i = 0; i < n; i++)
        edges[i] = in[i] + 1;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            out[i * m + j] = last = last * 0.5f + out[i * m + j];
    for (int i = 0; i < n; i++) // remark: missed: affopt-fuse: .*small part of the work
        edges[i] *= in[i];
}

int main(void)
{
    static float in[100], edges[100], out[100 * 70];
    for (int i = 0; i < 100; i++)
        in[i] = (float)i;
    spread(100, 70, in, edges, out);
    printf("%g %g\n", edges[99], out[6999]);
}
