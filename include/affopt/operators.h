/* Inlining on behalf of `forward`: an array that one small function returns and the next reads
   can vanish only once both are in their caller. */
#ifndef AFFOPT_OPERATORS_H
#define AFFOPT_OPERATORS_H

#include "affopt/options.h"

#ifdef __cplusplus
extern "C" {
#endif

enum ao_operator_role {
    AO_NO_OPERATOR,
    AO_TINY_HELPER, /* such as a destructor: left out of line, it keeps the array in memory */
    AO_READS_ARRAYS,
    AO_MAKES_ARRAY /* and may read others */
};

enum {
    AO_MOST_OPERATOR_BLOCKS = 40
};

enum ao_operator_role ao_classify_operator(const struct ao_function *fn, bool returns_in_memory);

/* `roles` has the role of each instruction's callee. Sets `chosen` for the calls to inline, and
   reports them. */
void ao_choose_operator_calls(const struct ao_function *fn, const struct ao_options *options,
                              const enum ao_operator_role *roles, bool *chosen);

#ifdef __cplusplus
}
#endif

#endif
