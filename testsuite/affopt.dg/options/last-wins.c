// A later argument overrides an earlier one.
// args: disable no-stack only=fuse,stack
// want: stack
// expect: compiles
#include "support/scratch.h"

SCRATCH_KERNEL(kernel, n)
