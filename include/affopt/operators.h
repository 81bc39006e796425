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
    AO_LARGEST_CANDIDATE = 1000, /* by GCC's estimate; no larger function is looked at */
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

struct ao_operator {
    enum ao_operator_role role;
    struct ao_footprint footprint;
    int64_t growth;            /* of the caller, less the calls and what else inlining saves */
    bool has_excess_precision; /* it or a helper; see ao_query_excess_precision */
    bool is_inlined;           /* at link time: it was chosen when its file was compiled */
};

/* A function that an operator calls. */
struct ao_helper_traits {
    bool is_declared_inline;
    bool is_generated; /* by the compiler, as a default constructor or a part of a function is */
    bool is_fortran;
    enum ao_operator_role role; /* in Fortran */
};

/* Whether it is part of the operator, rather than work that the operator leaves to others. */
bool ao_is_helper(struct ao_helper_traits traits);

/* Whether `helper`, called from `frames_above` bytes of frames in `whole`, is inlined along with
   it. If so, adds it. */
bool ao_take_in_helper(struct ao_operator *whole, int64_t frames_above, struct ao_footprint helper,
                       int64_t growth);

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

/* Gives `note` each temporary that a chosen Fortran function returns, and again the last of each
   statement that hands a derived type to the next. The loops of such a statement are a region of
   their own, which must find its bounds in the descriptors, and not among the values that GCC has
   kept from the statement before. */
void ao_list_owners(const struct ao_operator_caller *caller, const bool *chosen,
                    void (*note)(const struct ao_value *owner, bool ends_statement));

#ifdef __cplusplus
}
#endif

#endif
