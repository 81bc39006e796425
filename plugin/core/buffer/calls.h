/* What a call does to its arguments, from the library's table or its callee's summary. */
#ifndef AFFOPT_CALLS_H
#define AFFOPT_CALLS_H

#include "buffer/analysis.h"

/* Any instruction may be asked. Thin wrappers count, and constant factors are folded away. */
bool ao_request_of(const struct ao_analysis *analysis, int insn, struct ao_request *request);
bool ao_release_of(const struct ao_analysis *analysis, int insn, struct ao_release *release);

/* Whether the second argument of `call` is the size of the buffer that it deletes. */
bool ao_is_sized_delete(const struct ao_insn *call);

/* Whether `insn` is an allocation whose result no other code can reach. */
bool ao_gives_private_memory(const struct ao_analysis *analysis, int insn);

struct ao_effects ao_call_effects(const struct ao_analysis *analysis, int call, int position,
                                  enum ao_probe probe);

/* An integer constant after its conversion to size_t. */
uint64_t ao_size_constant(const struct ao_function *fn, const struct ao_value *value);

uint64_t ao_largest_size(const struct ao_function *fn);

/* These stop at UINT64_MAX. */
uint64_t ao_saturated_product(uint64_t a, uint64_t b);
uint64_t ao_saturated_sum(uint64_t a, uint64_t b);

static inline uint64_t ao_smaller_size(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

#endif
