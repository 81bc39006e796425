// Nothing runs below -O2.
// levels: -O0 -O1 -Og
// expect: compiles unchanged
// no-remark: affopt-
#include "support/scratch.h"

SCRATCH_KERNEL(kernel, n)
