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
    AO_MAKES_ARRAY, /* and may read others */
    AO_MAKES_OWNER  /* the same in Fortran: an allocatable result, or one with such components */
};

enum {
    AO_MOST_OPERATOR_BLOCKS = 40,
    AO_MOST_FORTRAN_OPERATOR_BLOCKS = 80
};

enum ao_operator_role ao_classify_operator(const struct ao_function *fn, bool returns_in_memory);
enum ao_operator_role ao_classify_fortran_operator(const struct ao_function *fn,
                                                   bool returns_array);

/* How many instructions call the argument at `position`; 0 if any may do something else with it. */
int ao_calls_of_argument(const struct ao_function *fn, int position);

/* A function, with the callees that are inlined along with it, by GCC's estimates. */
struct ao_footprint {
    int64_t size;
    int64_t frame_bytes; /* of the deepest chain */
};

/* Whether `helper`, called from `frames_above` bytes of frames in an operator, is inlined along
   with it. If so, adds it to the operator's `total`. */
bool ao_take_in_helper(struct ao_footprint *total, int64_t frames_above,
                       struct ao_footprint helper);

struct ao_operator {
    enum ao_operator_role role;
    struct ao_footprint footprint;
    bool has_excess_precision; /* it or a helper; see ao_query_excess_precision */
};

/* Adds a function that `whole` is passed, and calls in `count` places. */
void ao_take_in_argument(struct ao_operator *whole, const struct ao_operator *passed, int count);

/* GCC's inliner lets a function grow to `large`, or by `percent`, whichever is more. */
struct ao_growth_limit {
    int64_t large, percent;
};

struct ao_operator_caller {
    const struct ao_function *fn;
    const struct ao_operator *callees; /* by instruction */
    struct ao_footprint footprint;
    struct ao_growth_limit size_limit, frame_limit;
};

/* Sets `chosen` for the calls to inline, and reports them. */
void ao_choose_operator_calls(const struct ao_operator_caller *caller,
                              const struct ao_options *options, bool *chosen);

#ifdef __cplusplus
}
#endif

#endif
