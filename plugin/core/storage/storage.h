/* Where a plan keeps its values. */
#ifndef AFFOPT_STORAGE_H
#define AFFOPT_STORAGE_H

#include "model/advice.h"

enum {
    /* A buffer of another size comes from malloc, which may not align a wider element. */
    AO_WIDEST_ELEMENT = 16
};

/* forwarding.c; it rewrites loads, so it comes before the SCoP is cut into statements. */
/* True if it may have. */
bool ao_forward_copies(struct ao_scop *scop, const struct ao_advice *advice);

/* recomputation.c; needs no isl. */
/* The tree, with cheap scalars computed where they are used rather than in the loops around. */
struct ao_tree *ao_recompute_scalars(struct ao_scop *scop, const struct ao_tree *root);

/* The rest add to a plan whose tree is final. */

/* packing.c; needs no isl. False if there is nothing to pack where the tree asks for it. */
bool ao_pack_operands(struct ao_scop *scop, struct ao_plan *plan);

/* expansion.c; needs no isl. False if some scalar would need a copy for each of too many
 * iterations. */
bool ao_expand_privates(struct ao_scop *scop, struct ao_plan *plan);

/* scratch.c */
struct ao_array *ao_new_scratch(struct ao_scop *scop);
/* Gives each mapping its place in the plan's scratch memory; false if there is too little. */
bool ao_lay_out_scratch(struct ao_scop *scop, struct ao_plan *plan);

/* contraction.c */
void ao_contract_temporaries(struct ao_scop *scop, struct ao_plan *plan);

/* promotion.c */
/* Whether `loop` has an element that is worth a register. Needs no isl. */
bool ao_may_promote_in(struct ao_scop *scop, const struct ao_advice *advice,
                       const struct ao_plan *plan, const struct ao_tree *loop);
void ao_promote_elements(struct ao_scop *scop, const struct ao_advice *advice,
                         const struct ao_plan *plan);

/* removal.c */
/* Reports a change to `array` that involves `node` and all its accesses; once for each array. */
void ao_note_forwarded(struct ao_scop *scop, const struct ao_array *array,
                       const struct ao_node *node, const char *format, bool is_main_change);
bool ao_may_forward(struct ao_scop *scop, const struct ao_array *array);
/* Drops or resizes the allocations of temporaries. False if the guard cannot make the others. */
bool ao_plan_allocations(struct ao_scop *scop, struct ao_plan *plan);

#endif
