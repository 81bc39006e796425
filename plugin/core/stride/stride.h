/* `stride`: makes plain affine arrays of descriptors, VLAs and flat indices. */
#ifndef AFFOPT_STRIDE_H
#define AFFOPT_STRIDE_H

#include "scop/scop.h"

/* unit-stride.c; before arrays are grouped. True if it assumed any. */
bool ao_assume_unit_strides(struct ao_scop *scop);

/* rows.c */
/* The iterations of a flat `loop` that other loops take as one row, if any. Needs no isl. */
ao_poly ao_row_of(struct ao_scop *scop, struct ao_node *loop);
void ao_cut_into_rows(struct ao_scop *scop);

/* shape.c */
void ao_recover_subscripts(struct ao_scop *scop, struct ao_array *array);

/* folding.c */
/* Whether the loop gains from folded fields or strides alone. Needs no isl. */
bool ao_folding_may_pay(struct ao_scop *scop, struct ao_node *loop);
void ao_note_folded_loops(struct ao_scop *scop);
/* Reports the nests that other transformations could change only as affine ones. */
void ao_note_affine_nests(struct ao_scop *scop);

/* collapse.c */
/* Whether the innermost `loop` gains from becoming one with the loop around it. Needs no isl. */
bool ao_may_collapse(struct ao_scop *scop, struct ao_node *loop);
void ao_collapse_nests(struct ao_scop *scop);

#endif
