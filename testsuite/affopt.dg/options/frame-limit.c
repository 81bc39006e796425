// frame-limit also bounds a single buffer.
// args: frame-limit=512
// expect: compiles
#include "support/scratch.h"

SCRATCH_KERNEL(fits, 512) // remark: 512 bytes of stack
SCRATCH_KERNEL(too_large, 513) // remark: exceed frame-limit
