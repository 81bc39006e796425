#!/bin/sh
# Under LTO, a program that defines malloc in any unit sees every call to it.
set -eu
cat >allocator.c <<'END'
#include <stddef.h>
void *__libc_malloc(size_t bytes);
volatile int calls;
__attribute__((noinline, used)) void *malloc(size_t bytes) { calls++; return __libc_malloc(bytes); }
END
cat >main.c <<'END'
#include "support/scratch.h"
extern volatile int calls;
__attribute__((noipa)) SCRATCH_KERNEL(kernel, n)
int main(void) { int before = calls; kernel(9); return calls != before + 1; }
END
for partition in one max; do
    "$CC" -O2 -flto -flto-partition=$partition -fplugin="$PLUGIN" -I"$TOP/testsuite/affopt.dg" \
        main.c allocator.c
    ./a.out
done
