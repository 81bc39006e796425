// An unknown key is an error that suggests the nearest.
// args: stack_limit=4k
// error: unknown argument 'stack_limit'; did you mean 'stack-limit'
#include "support/scratch.h"

SCRATCH_KERNEL(kernel, n)
