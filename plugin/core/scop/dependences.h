/* What keeps two nodes of the tree in order. Different arrays count as apart if the guard can
   check that; whoever acts on the answer must then call ao_rely_on_apart. */
#ifndef AFFOPT_DEPENDENCES_H
#define AFFOPT_DEPENDENCES_H

#include "scop/scop.h"

/* Whether one writes a variable, or errno, that the other uses. Needs no isl. */
bool ao_share_variables(struct ao_scop *scop, struct ao_node *a, struct ao_node *b);

/* Whether two children of one loop must stay in their order. */
bool ao_depends(struct ao_scop *scop, struct ao_node *earlier, struct ao_node *later);

/* Whether the access has subscripts, and touches just the element that they name. */
bool ao_is_one_element(const struct ao_access *access);

/* Whether two accesses can touch one element in the same iteration of the first `depth` loops. */
bool ao_conflict(struct ao_scop *scop, const struct ao_access *a, const struct ao_access *b,
                 int depth);

/* Among such pairs of iterations, a limit on how far a's counter at `depth` exceeds b's:
   INT64_MIN if there is none, INT64_MAX if there is no limit. */
int64_t ao_greatest_lead(struct ao_scop *scop, const struct ao_access *a, const struct ao_access *b,
                         int depth);

#endif
