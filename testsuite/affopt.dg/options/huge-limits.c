// Limits far beyond any stack do not put that much on it.
// args: stack-limit=512M frame-limit=16G
// stack-kib: 256
#include "support/scratch.h"

__attribute__((noipa)) SCRATCH_KERNEL(sized, n) // remark: optimized: affopt-stack
__attribute__((noipa)) SCRATCH_KERNEL(fixed, 400 << 20)

int main(void)
{
    return sized(100) != fixed(100) || sized(4 << 20) != fixed(4 << 20);
}
