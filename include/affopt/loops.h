/* The core's entry points for the loop transformations. */
#ifndef AFFOPT_LOOPS_H
#define AFFOPT_LOOPS_H

#include "affopt/builder.h"
#include "affopt/options.h"

#ifdef __cplusplus
extern "C" {
#endif

void ao_optimise_loops(const struct ao_function *fn, const struct ao_options *options,
                       struct ao_builder *builder);

/* Why no loop of a function can be edited. */
enum ao_ban {
    AO_NO_BAN,
    AO_BAN_SIZE,  /* it is cold, or optimised for size */
    AO_BAN_TRAPS, /* -ftrapv */
    AO_BAN_JUMPS  /* setjmp or abnormal edges */
};

/* Says so in the remarks. */
void ao_explain_loops(const struct ao_function *fn, const struct ao_options *options,
                      enum ao_ban ban);

/* Whether a fast path's loop may get a second, narrower vector loop for its remainder. */
bool ao_allows_vector_epilogues(void);

/* The bytes within which a short loop should lie, in a function that has a fast path or is one. */
int ao_loop_alignment(void);
/* The most padding that a loop of so many bytes needs to lie within those. */
int ao_loop_padding(int bytes);

/* Whether to unroll `loop` in full because it fills in a descriptor, whose fields GCC can then
   carry to their uses. Reports it if so. */
bool ao_unroll_for_descriptor(const struct ao_function *fn, const struct ao_options *options,
                              int loop, int iterations);

#ifdef __cplusplus
}
#endif

#endif
