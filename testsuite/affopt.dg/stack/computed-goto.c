// Nothing can be put on the edges of a computed goto.
// expect: compiles
#include <stdlib.h>

int kernel(const unsigned char *code, int n)
{
    static void *const labels[] = {&&again, &&done};
    int total = 0;
again:;
    int *buffer = calloc(n, sizeof *buffer); // remark: computed gotos
    buffer[*code] = total;
    total += buffer[n / 2];
    free(buffer);
    goto *labels[*code++ & 1];
done:
    return total;
}
