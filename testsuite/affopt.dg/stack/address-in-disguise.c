// An address can leave as a distance from another object, or as digits from a table.
// args: dump
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char arena[64], text[2 * sizeof(uintptr_t) + 1];
static uintptr_t distance;
static const char *volatile alphabet = "0123456789abcdef";

__attribute__((noipa)) static void from_either(int n, int in_arena)
{
    char *p = malloc(n); // remark: missed: affopt-stack: .*stored
    strcpy(p, "either");
    char *origin = in_arena ? arena : p + n / 2;
    for (int i = 0; i < in_arena - 1; i++)
        origin += *origin;
    distance = (uintptr_t)p - (uintptr_t)origin;
}

__attribute__((noipa)) static void by_array(int n)
{
    char *p = malloc(n); // remark: missed: affopt-stack: .*stored
    snprintf(p, n, "array of %d", n);
    for (unsigned i = 0; i < sizeof text - 1; i++)
        text[sizeof text - 2 - i] = "0123456789abcdef"[(uintptr_t)p >> 4 * i & 15];
}

__attribute__((noipa)) static void by_pointer(int n)
{
    char *p = malloc(n); // remark: missed: affopt-stack: .*stored
    snprintf(p, n, "pointer to %d", n);
    const char *digits = alphabet;
    for (unsigned i = 0; i < sizeof text - 1; i++)
        text[sizeof text - 2 - i] = digits[(uintptr_t)p >> 4 * i & 15];
}

__attribute__((noipa)) static void within(int n)
{
    char *p = malloc(n); // remark: optimized: affopt-stack
    strcpy(p, "two words");
    char *end = p;
    while (*end != ' ')
        end++;
    distance = (uintptr_t)end - (uintptr_t)p;
    free(p);
}

__attribute__((noipa)) static void show(uintptr_t address)
{
    puts((char *)address);
    free((char *)address);
}

int main(void)
{
    from_either(32, 1);
    show((uintptr_t)arena + distance);
    by_array(32);
    show(strtoull(text, NULL, 16));
    by_pointer(32);
    show(strtoull(text, NULL, 16));
    within(32);
    printf("%d\n", (int)distance);
}
