// The attribute takes the words of the arguments, and follows its function into callers.
// args: stack-limit=2k
// expect: compiles
#include "support/scratch.h"

#ifdef __AFFOPT__
#define WITH(...) __attribute__((affopt(__VA_ARGS__)))
#else
#define WITH(...)
#endif

SCRATCH_KERNEL(plain, n)                                     // remark: at most 2048 bytes
WITH("no-stack") SCRATCH_KERNEL(off, n + 1)                  // no-remark: affopt-
WITH("limit=0") SCRATCH_KERNEL(none, n + 2)                  // remark: used up
WITH("disable", "only=hoist,stack") SCRATCH_KERNEL(on, n + 3) // remark: at most 2048 bytes
WITH("no-fuse,stack-limit=128") SCRATCH_KERNEL(less, n + 4)  // remark: at most 128 bytes

static WITH("disable") SCRATCH_KERNEL(inlined_off, n + 5) // no-remark: affopt-
static SCRATCH_KERNEL(inlined_on, n + 6)                  // remark: optimized: affopt-stack

unsigned caller(unsigned n)
{
    return inlined_off(n) + inlined_on(n);
}
