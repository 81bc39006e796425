// A bad value is an error that quotes it as typed.
// args: frame-limit=%s
// error: bad value '%s' for 'frame-limit'
#include "support/scratch.h"

SCRATCH_KERNEL(kernel, n)
