/* What is known of isl's parameters, as lists of constraints that share their tails.

   isl's time goes into copying and simplifying constraints, and most questions concern one or two
   parameters. So it gets only the constraints that are linked to the question, and no question that
   the bounds of single parameters settle. */
#ifndef AFFOPT_CONTEXT_H
#define AFFOPT_CONTEXT_H

#include "model/scop.h"

#include <isl/map.h>

/* These take the address of a context, as a new parameter in `nonnegative` adds to the region's. */
void ao_constrain(struct ao_scop *scop, ao_context *context, ao_poly nonnegative);
/* True only if `nonnegative` is sure to be negative throughout the context. */
bool ao_rules_out(struct ao_scop *scop, const ao_context *context, ao_poly nonnegative);

ao_parameter_mask ao_parameters_in(__isl_keep isl_set *set);
/* As much of `context` as bears on `parameters`. */
__isl_give isl_set *ao_context_on(struct ao_scop *scop, ao_context context,
                                  ao_parameter_mask parameters);
/* As much of the region's context as bears on `set`. */
__isl_give isl_set *ao_in_context(struct ao_scop *scop, __isl_take isl_set *set);

/* The region's context without the far bounds that rule out overflow. They seldom bear on
   dependences or on the shape of loops, and isl is several times faster without them. */
__isl_give isl_set *ao_lean_context(struct ao_scop *scop, ao_parameter_mask parameters);
__isl_give isl_set *ao_in_lean_context(struct ao_scop *scop, __isl_take isl_set *set);
bool ao_is_far_bound(ao_poly p);
/* True only if the two are sure to be equal in the lean context. */
bool ao_are_equal(struct ao_scop *scop, __isl_keep isl_set *a, __isl_keep isl_set *b);

#endif
