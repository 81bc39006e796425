// A buffer that is never accessed still counts if it is tested for null, or shares its free.
// want: stack
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/leaks.h"

__attribute__((noipa)) static int can_allocate(size_t n)
{
    char *p = malloc(n);
    int succeeded = p != NULL;
    free(p);
    return succeeded;
}

__attribute__((noipa)) static void frees_either(size_t n, char *given)
{
    char *p = given ? given : malloc(n);
    for (volatile int i = 0; i < 3; i++)
        continue;
    free(p);
}

int main(void)
{
    printf("%d %d\n", can_allocate(100), can_allocate(SIZE_MAX / 2));
    size_t before = heap_in_use();
    for (int i = 0; i < 100; i++) {
        frees_either(5000, NULL);
        frees_either(5000, malloc(5000));
    }
    printf("%d\n", heap_in_use() > before + 50000);
}
