/* `fuse`: runs loops that share data as one. */
#ifndef AFFOPT_FUSE_H
#define AFFOPT_FUSE_H

#include "scop/scop.h"

/* fuse.c */
/* Whether `loop` shares data with an earlier sibling that it does not plainly have to wait for.
   Notes a refusal if not. Needs no isl. */
bool ao_may_fuse(struct ao_scop *scop, struct ao_node *loop);
void ao_fuse_loops(struct ao_scop *scop);

/* groups.c */
/* Moves the children of `from` to the end of `into`. */
void ao_adopt_children(struct ao_scop *scop, struct ao_node *into, struct ao_node *from);
/* Replaces a group of innermost loops by one loop, by strips, or by the loops themselves. */
void ao_settle_group(struct ao_scop *scop, struct ao_node *group);

#endif
