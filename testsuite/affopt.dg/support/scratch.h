/* Defines a function with one local buffer of `bytes` bytes. */
#include <stdlib.h>

#define SCRATCH_KERNEL(name, bytes)                                                                \
    unsigned name(unsigned n)                                                                      \
    {                                                                                              \
        unsigned char *buffer = (unsigned char *)malloc(bytes);                                    \
        buffer[0] = 1;                                                                             \
        for (unsigned i = 1; i < n; i++)                                                           \
            buffer[i] = buffer[i / 2] + i;                                                         \
        unsigned last = buffer[n - 1];                                                             \
        free(buffer);                                                                              \
        return last;                                                                               \
    }
