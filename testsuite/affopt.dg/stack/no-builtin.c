// Under -fno-builtin-calloc the program has its own allocator, of which malloc is part.
// flags: -fno-builtin-calloc
// expect: compiles unchanged
// remark: its own allocator
#include "support/scratch.h"

SCRATCH_KERNEL(kernel, n)
