// A buffer may be exactly as large as stack-limit.
// args: stack-limit=8K frame-limit=1M
// expect: compiles
#include "support/scratch.h"

SCRATCH_KERNEL(fits, 8192) // remark: 8192 bytes of stack
SCRATCH_KERNEL(too_large, 8193) // remark: larger than stack-limit
