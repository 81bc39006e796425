// Outside the sizes for which it is thin, a wrapper may return memory that others can read.
// args: dump
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *spare[20000], **last_large;

__attribute__((noinline)) static void *take(size_t bytes)
{
    return bytes > 100000 ? spare : malloc(bytes);
}

__attribute__((noinline)) static void *take_noting(size_t bytes)
{
    void *p = malloc(bytes);
    if (bytes > 100000)
        last_large = p;
    return p;
}

__attribute__((noinline)) static void *xmalloc(size_t bytes)
{
    void *p = malloc(bytes ? bytes : 1);
    if (!p)
        abort();
    return p;
}

__attribute__((noipa)) static void in_spare(size_t bytes, int n)
{
    char **table = take(bytes);
    table[0] = malloc(n); // remark: missed: affopt-stack: .*stored
    strcpy(table[0], "spare");
}

__attribute__((noipa)) static void in_noted(size_t bytes, int n)
{
    char **table = take_noting(bytes);
    table[0] = malloc(n); // remark: missed: affopt-stack: .*stored
    strcpy(table[0], "noted");
}

__attribute__((noipa)) static void in_fresh(size_t bytes, int n, int at)
{
    char **table = xmalloc(bytes);
    table[0] = malloc(n); // remark: optimized: affopt-stack
    strcpy(table[at], "fresh");
    puts(table[at]);
    free(table[at]);
    free(table);
}

int main(void)
{
    in_spare(sizeof spare, 32);
    puts(spare[0]);
    free(spare[0]);
    in_noted(sizeof spare, 32);
    puts(last_large[0]);
    free(last_large[0]);
    in_fresh(sizeof spare, 32, 0);
}
