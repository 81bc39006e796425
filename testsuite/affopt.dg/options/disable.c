// A disabled plugin changes nothing.
// args: disable
// expect: compiles unchanged
// no-remark: affopt-
#include "support/scratch.h"

SCRATCH_KERNEL(kernel, n)
