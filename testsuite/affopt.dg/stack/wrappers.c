// A call to a wrapper is skipped only for the sizes at which it does nothing but allocate.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WRAPPER __attribute__((noinline, noclone)) static

static unsigned events;

WRAPPER void *xmalloc(size_t bytes)
{
    if (!bytes)
        events += 1;
    void *p = malloc(bytes ? bytes : 1);
    if (!p)
        abort();
    return p;
}

WRAPPER void *xarray(size_t count, size_t size)
{
    if (size && count > SIZE_MAX / size)
        abort();
    return memset(xmalloc(count * size), 0, count * size);
}

WRAPPER char *xstrdup(const char *text)
{
    size_t bytes = strlen(text) + 1;
    return memcpy(xmalloc(bytes), text, bytes);
}

WRAPPER void xfree(void *p)
{
    if (p)
        free(p);
}

WRAPPER void *padded(int bytes)
{
    return malloc((size_t)bytes + 64);
}

WRAPPER void *counted(size_t bytes)
{
    events += 100;
    return malloc(bytes);
}

WRAPPER void *capped(size_t bytes)
{
    return bytes > 100 ? NULL : malloc(bytes);
}

WRAPPER void *on_request(size_t bytes, int wanted)
{
    return wanted ? malloc(bytes) : NULL;
}

WRAPPER void *poisoned(size_t bytes)
{
    return memset(xmalloc(bytes), 0x5a, bytes);
}

WRAPPER void *half_cleared(size_t bytes)
{
    char *p = xmalloc(bytes * 2);
    p[bytes] = 9;
    return memset(p, 0, bytes);
}

WRAPPER void counted_free(void *p)
{
    events += 10000;
    free(p);
}

WRAPPER void free_either(void *first, void *second)
{
    free(first ? first : second);
}

static int stir(unsigned char *buffer, size_t n)
{
    if (!buffer)
        return -1;
    for (size_t i = 0; i < n; i++)
        buffer[i] = i ? buffer[i / 2] + i : 3;
    return n ? buffer[n - 1] : 0;
}

#define KERNEL(name, allocation, use, release)                                                     \
    __attribute__((noipa)) static int name(size_t n, const char *text)                             \
    {                                                                                              \
        unsigned char *p = (unsigned char *)(allocation);                                          \
        int result = (use);                                                                        \
        release;                                                                                   \
        return result + !text;                                                                     \
    }

KERNEL(plain, xmalloc(n), stir(p, n), xfree(p))               // remark: optimized: affopt-stack
KERNEL(cleared, xarray(n + 1, n + 2), p[n] + stir(p, n), free(p)) // remark: optimized: affopt-stack
KERNEL(copied, xstrdup(text), p[n % 7] + p[8], xfree(p))      // remark: optimized: affopt-stack
KERNEL(longer, padded(n), stir(p, n + 64), free(p))           // remark: optimized: affopt-stack
KERNEL(count, counted(n), stir(p, n), free(p))                // no-remark: optimized: affopt
KERNEL(cap, capped(n), stir(p, n), free(p))                   // no-remark: optimized: affopt
KERNEL(flag, on_request(n, n & 1), stir(p, n), free(p))       // no-remark: optimized: affopt
KERNEL(poison, poisoned(n + 1), p[n], free(p))                // no-remark: optimized: affopt
KERNEL(half, half_cleared(n + 1), p[n + 1], free(p))          // no-remark: optimized: affopt
KERNEL(count_free, malloc(n), stir(p, n), counted_free(p))    // remark: may free it
KERNEL(either, malloc(n), stir(p, n), free_either(text ? NULL : p, p)) // remark: may free it

int main(void)
{
    static int (*const kernels[])(size_t, const char *) = {
        plain, cleared, copied, longer, count, cap, flag, poison, half, count_free, either};
    static const size_t sizes[] = {0, 1, 2, 30, 101, 960, 961, 1024, 1025, 3000};
    for (size_t k = 0; k < sizeof kernels / sizeof *kernels; k++)
        for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) {
            int result = kernels[k](sizes[s], "a string");
            printf("%d %u\n", result, events);
        }
}
