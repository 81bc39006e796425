// Code that is optimised for size gets no guard.
// levels: -Os
// expect: compiles
#include "support/scratch.h"

SCRATCH_KERNEL(sized, n) // remark: the code would grow
SCRATCH_KERNEL(fixed, 100) // remark: 100 bytes of stack
