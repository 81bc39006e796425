// A buffer that nothing reads is deleted with its check. Later GCCs do that themselves.
// max-gcc: 14
// expect: compiles
// no-asm: malloc|abort
#include <stdlib.h>

int unread(int at)
{
    int *log = malloc(10 * sizeof *log); // remark: nothing reads it
    if (!log)
        abort();
    log[at] = 1;
    free(log);
    return at;
}
