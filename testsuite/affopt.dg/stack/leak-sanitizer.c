// A sanitizer must see every allocation.
// flags: -fsanitize=leak
// expect: compiles unchanged
// remark: sanitizer watches
#include "support/scratch.h"

SCRATCH_KERNEL(kernel, n)
