/* Whether the body of a loop can run in vectors: by GCC's vectoriser, or by our own lanes. */
#ifndef AFFOPT_VECTORS_H
#define AFFOPT_VECTORS_H

#include "model/plan.h"

/* vectors.c */
enum ao_vector_class {
    AO_SCALAR,
    AO_ORDERED_SUM, /* adds up reals in order: as fast either way */
    AO_VECTOR
};

enum ao_vector_hope {
    AO_UNIT_STRIDES = 1, /* a stride that is a parameter is 1 */
    AO_PROMOTED = 2      /* an element that the loop does not move over is in a register */
};

/* What GCC makes of an innermost loop with these leaves, given `hopes` and that its arrays do not
   alias. Needs no isl. */
enum ao_vector_class ao_body_class(struct ao_scop *scop, ao_nodes body, unsigned hopes);
/* The same for a loop of a plan, with the dependences through memory. */
enum ao_vector_class ao_loop_class(struct ao_scop *scop, const struct ao_tree *loop);
/* The first call in `leaves` whose vector form rounds differently, or NULL. */
const struct ao_operation *ao_call_that_rounds_by_lane(struct ao_scop *scop, ao_nodes leaves);
/* Whether GCC's vectors would round differently, or raise a new flag. */
bool ao_vectors_change_results(struct ao_scop *scop, ao_nodes leaves);
/* The arithmetic of one iteration, in additions. */
int ao_arithmetic_weight(struct ao_scop *scop, ao_nodes body);

/* flags.c; needs no isl. */
/* Whether GCC's vectors could raise a flag in `leaf` that the program would not. */
bool ao_vectors_raise_flags(struct ao_scop *scop, const struct ao_node *leaf);
/* The same without a guard, and whatever plain GCC does. */
bool ao_may_signal_in_vectors(struct ao_scop *scop, const struct ao_node *leaf);
/* Pins such operations to their arms, or has the guard check that a clamp's bounds are no NaNs. */
void ao_protect_flags(struct ao_scop *scop);

/* lanes.c; needs no isl. */
struct ao_lanes {
    int count;        /* in one vector; 0 if the body cannot run in lanes */
    bool *is_varying; /* for each variable: it differs from lane to lane */
    bool *is_mask;    /* and it is a comparison's result, which only selects read */
};

/* For `body`, with the counter at `depth` running over the lanes. */
struct ao_lanes ao_analyse_lanes(struct ao_scop *scop, ao_nodes body, int depth);
bool ao_input_varies(const struct ao_lanes *lanes, struct ao_input input, int depth);
bool ao_operation_varies(const struct ao_lanes *lanes, const struct ao_operation *operation,
                         int depth);
bool ao_makes_mask(const struct ao_lanes *lanes, const struct ao_operation *operation);
bool ao_takes_mask(const struct ao_lanes *lanes, const struct ao_operation *operation);
/* The lanes of a vector, if `loop` runs in vectors that can leave some of them idle; else 0. */
int ao_masked_lanes(struct ao_scop *scop, const struct ao_tree *loop, ao_nodes body);
/* Whether one instruction does the computation for all lanes. */
bool ao_has_vector_form(const struct ao_scop *scop, const struct ao_lanes *lanes,
                        const struct ao_operation *operation);

/* transposition.c; needs no isl. */
struct ao_transposition {
    int steps;      /* the iterations of the loop around the lanes that run at once; 0 for none */
    bool *is_along; /* for each variable: it is computed along the rows */
    bool *is_handed_on; /* and what is not computed so reads it */
};

/* For a `loop` that runs `body` in `lanes`. Unless it `hopes_for_registers`, the result is legal.
 */
struct ao_transposition ao_find_transposition(struct ao_scop *scop, const struct ao_tree *loop,
                                              ao_nodes body, const struct ao_lanes *lanes,
                                              bool hopes_for_registers);
bool ao_runs_along(const struct ao_transposition *transposition,
                   const struct ao_operation *operation);

#endif
