// Only the first transformation of the unit is applied.
// args: limit=1
// want: stack
// remark: 'limit' is used up
// expect: compiles
#include "support/scratch.h"

SCRATCH_KERNEL(first, n)
SCRATCH_KERNEL(second, n + 1)
