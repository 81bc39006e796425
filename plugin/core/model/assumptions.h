/* The assumptions that make up a region's guard. */
#ifndef AFFOPT_ASSUMPTIONS_H
#define AFFOPT_ASSUMPTIONS_H

#include "model/scop.h"

/* assumptions.c. Those that return false have found the assumption false, or true only for short
   loops, and have not made it. */
struct ao_check *ao_add_check(struct ao_scop *scop, enum ao_check_kind kind, enum ao_reason reason,
                              ao_poly p);
bool ao_assume_nonnegative(struct ao_scop *scop, ao_poly p, enum ao_reason reason);
bool ao_assume_zero(struct ao_scop *scop, ao_poly p, enum ao_reason reason);
/* Assumes parameters for which `set` is empty. */
bool ao_assume_empty(struct ao_scop *scop, __isl_take isl_set *set, enum ao_reason reason);
/* Assumes that `p` is zero before isl has seen it, and replaces a symbol of it if it can. */
bool ao_equate(struct ao_scop *scop, ao_poly p, enum ao_reason reason);
bool ao_assume_bounds_hold(struct ao_scop *scop, const struct ao_bounds *bounds,
                           enum ao_reason reason);
bool ao_is_nonnegative(struct ao_scop *scop, ao_poly p);
/* Makes a loop that ends at `last` long in the typical case, if it can be. */
void ao_expect_long(struct ao_scop *scop, ao_poly last);

/* All that has been assumed and reported so far, as a value. */
struct ao_assumptions {
    ao_checks checks;
    ao_terms parameters;
    ao_context facts, context, typical;
    ao_outcomes outcomes;
    uint64_t no_alias[AO_MAX_ARRAYS];
};
struct ao_assumptions ao_save_assumptions(struct ao_scop *scop);
void ao_restore_assumptions(struct ao_scop *scop, struct ao_assumptions saved);

/* The instruction after which the guard has all that `check` needs. */
int ao_check_position(struct ao_scop *scop, const struct ao_check *check);
/* What is not negative just where `nonnegative` is negative. */
ao_poly ao_negation(ao_poly nonnegative);

/* overlap.c */
enum ao_overlap {
    AO_OVERLAP_UNASKED,
    AO_OVERLAP_NEVER,
    AO_OVERLAP_CHECKABLE,
    AO_OVERLAP_UNKNOWN
};

enum ao_overlap ao_arrays_overlap(struct ao_scop *scop, const struct ao_array *a,
                                  const struct ao_array *b);
/* Whether no access of one list can be told from one of the other by array alone. */
bool ao_may_overlap_unchecked(struct ao_scop *scop, ao_accesses first, ao_accesses second);
/* Has the guard check the arrays that one list writes against those that the other uses. */
void ao_require_no_alias(struct ao_scop *scop, ao_accesses first, ao_accesses second);
bool ao_check_overlaps(struct ao_scop *scop);

#endif
