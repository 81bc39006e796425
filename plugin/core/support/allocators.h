/* The calls that make and release heap buffers, and whether they may be removed. */
#ifndef AFFOPT_ALLOCATORS_H
#define AFFOPT_ALLOCATORS_H

#include "affopt/options.h"

/* Values of the view. The buffer has size * count bytes, if that product does not overflow. */
struct ao_allocation {
    int size;
    int count;         /* AO_NONE for 1 */
    int64_t alignment; /* 0 for malloc's own */
    bool zeroes;
};

/* Whether `call` is malloc, calloc, aligned_alloc, or the operator new of a new-expression or of
   std::allocator. Any instruction may be asked. */
bool ao_allocation_of(const struct ao_function *fn, const struct ao_insn *call,
                      struct ao_allocation *allocation);

/* The pointer that `call` releases with free or such an operator delete, else AO_NONE. */
int ao_released_pointer(const struct ao_insn *call);

/* False where a program with its own allocator must see every call. */
bool ao_may_remove_allocations(const struct ao_options *options, ao_location location);

#endif
