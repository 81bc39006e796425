// Slots stay well inside the frame size that the user asked to be warned of.
// flags: -Wframe-larger-than=800 -Werror
// expect: compiles
#include "support/scratch.h"

SCRATCH_KERNEL(small, 100) // remark: 100 bytes of stack
SCRATCH_KERNEL(large, 1000) // remark: could set off
SCRATCH_KERNEL(any, n) // remark: optimized: affopt-stack
