// GCC must not reason from the slot's size, nor take the free for one of a local.
// flags: -Wall -Wextra -Warray-bounds=2 -Wstack-protector -fstack-protector-strong -Werror
// expect: compiles
// want: stack
// asm: __stack_chk_fail
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void truncated(char *out, const char *name)
{
    char *line = malloc(256);
    strcpy(line, name);
    snprintf(out, 16, "<%s>", line);
    free(line);
}

int far_element(int n, int m)
{
    int *cells = calloc(n * m, sizeof *cells);
    if (!cells)
        return -1;
    if (n > 2000)
        cells[1500] = m;
    int result = cells[m];
    free(cells);
    return result;
}

int tiny(int at)
{
    char *cells = calloc(2, 1);
    cells[at] = 1;
    int result = cells[at / 2];
    free(cells);
    return result;
}
