// Forty functions call each other in turn with their buffers live, on a small stack.
// want: stack
// remark: exceed twice frame-limit
// flags: -pthread
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned bottom(unsigned seed, int n)
{
    return seed + n;
}

#define LEVEL(name, below)                                                                         \
    __attribute__((noinline)) static unsigned name(unsigned seed, int n)                           \
    {                                                                                              \
        unsigned *buffer = malloc(n * sizeof *buffer);                                             \
        for (int i = 0; i < n; i++)                                                                \
            buffer[i] = seed * i + 1;                                                              \
        unsigned result = buffer[below(seed * 5, n) % n];                                          \
        free(buffer);                                                                              \
        return result;                                                                             \
    }
#define TWO(name, below) LEVEL(name##x, below) LEVEL(name, name##x)
#define EIGHT(name, below)                                                                         \
    TWO(name##a, below) TWO(name##b, name##a) TWO(name##c, name##b) TWO(name, name##c)

EIGHT(p, bottom)
EIGHT(q, p)
EIGHT(r, q)
EIGHT(s, r)
EIGHT(t, s)

static void *worker(void *size)
{
    *(int *)size = (int)t(3, *(int *)size);
    return NULL;
}

int main(void)
{
    int n = 200;
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 32768);
    if (pthread_create(&thread, &attributes, worker, &n) != 0)
        return 1;
    pthread_join(thread, NULL);
    printf("%d\n", n);
}
