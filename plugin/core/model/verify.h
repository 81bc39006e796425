/* The one check of every plan. It shares no code with what proposes plans. */
#ifndef AFFOPT_VERIFY_H
#define AFFOPT_VERIFY_H

#include "model/plan.h"

/* Why the plan must not run, if so. It may cover just some of the SCoP's nests. Has the guard
   compare the arrays whose accesses change their order. */
enum ao_refusal ao_verify_plan(struct ao_scop *scop, const struct ao_plan *plan);

/* Lets the guard's comparison of two arrays pass if they are the same, where the plan allows that.
   `strict` has the pairs that the SCoP itself needs not to alias. */
void ao_allow_in_place(struct ao_scop *scop, const struct ao_plan *plan, const uint64_t *strict);

/* The parts of the check. */

/* Whether every pair of iterations of the two leaves plainly keeps its order. Needs no isl. */
bool ao_keeps_order(const struct ao_tree *a, const struct ao_tree *b);
/* Whether `a` comes first in the text of the plan. */
bool ao_comes_first(const struct ao_access *a, const struct ao_access *b);
/* Whether the mappings and promotions overwrite no value that is still needed. */
bool ao_verify_storage(struct ao_scop *scop, const struct ao_plan *plan);

#endif
