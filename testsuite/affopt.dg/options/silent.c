// The plugin prints nothing unless it is asked to.
// want: stack
// expect: compiles silent
#include "support/scratch.h"

SCRATCH_KERNEL(kernel, n)
