/* The SCoP's dependences, and what they say under a plan.

   Each is computed once, when first asked for. Different arrays count as not aliasing if the guard
   can check that; the check of the plan records which of them it has relied on. */
#ifndef AFFOPT_DEPENDENCES_H
#define AFFOPT_DEPENDENCES_H

#include "model/plan.h"

/* Of `pairs`, those whose first runs before their second, if they share `common` loops and the
   first comes first in the text or not. */
__isl_give isl_map *ao_in_order(__isl_take isl_map *pairs, int common, bool is_first_in_text);

/* The dependence between two of the SCoP's accesses: from each iteration of `source` to the later
   ones in which `sink` touches the same element. NULL if there plainly is none. */
__isl_keep isl_set *ao_dependence(struct ao_scop *scop, const struct ao_access *source,
                                  const struct ao_access *sink);

/* The rest takes the accesses of a plan's instances, and answers in that plan's counters. */

__isl_give isl_map *ao_dependence_in_plan(struct ao_scop *scop, const struct ao_access *source,
                                          const struct ao_access *sink);

/* Whether the access has subscripts, and touches just the element that they name. */
bool ao_is_one_element(const struct ao_access *access);

/* Whether two accesses can touch one element in the same iteration of the first `depth` loops. */
bool ao_may_conflict(struct ao_scop *scop, const struct ao_access *a, const struct ao_access *b,
                     int depth);

/* Among such pairs of iterations, a limit on how far a's counter at `depth` exceeds b's:
   INT64_MIN if there is none, INT64_MAX if there is no limit. */
int64_t ao_greatest_distance(struct ao_scop *scop, const struct ao_access *a,
                             const struct ao_access *b, int depth);

/* Whether one writes a scalar, or errno, that the other uses. Needs no isl. */
bool ao_statements_share_scalars(const struct ao_statement *a, const struct ao_statement *b);
bool ao_share_scalars(struct ao_scop *scop, const struct ao_tree *a, const struct ao_tree *b);

/* Whether two children of one loop must stay in their order. */
bool ao_depends(struct ao_scop *scop, const struct ao_tree *earlier, const struct ao_tree *later);

#endif
