// A sanitizer must see every allocation.
// flags: -fsanitize=address
// expect: compiles
// never: stack hoist
#include "support/scratch.h"

SCRATCH_KERNEL(kernel, n)
