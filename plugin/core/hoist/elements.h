/* `hoist` for array elements. */
#ifndef AFFOPT_ELEMENTS_H
#define AFFOPT_ELEMENTS_H

#include "scop/scop.h"

/* Whether `loop` has an element that is worth a register. Needs no isl. */
bool ao_may_hoist_from(struct ao_scop *scop, struct ao_node *loop);
void ao_hoist_elements(struct ao_scop *scop);

#endif
