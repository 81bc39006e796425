/* From the view of a function to SCoPs. */
#ifndef AFFOPT_EXTRACT_H
#define AFFOPT_EXTRACT_H

#include "extract/regions.h"
#include "model/plan.h"

/* extract.c */
/* All of the SCoP for `attempt` that needs no isl; false if there is none. If it has assumed unit
   strides, it says so in `*assumes_strides`, which must allow that. */
bool ao_sketch_scop(struct ao_scop *scop, struct ao_campaign *campaign, struct ao_attempt *attempt,
                    bool *assumes_strides);
/* Whether completing the SCoP may give it loops that fuse: rows of a flat one, or a block call's.
 */
bool ao_may_gain_loops(struct ao_scop *scop);
bool ao_complete_scop(struct ao_scop *scop, struct ao_campaign *campaign);
/* Whether a stage has found a guess wrong, so that another sketch would fare better. */
bool ao_wants_another_sketch(const struct ao_scop *scop);
/* No later region may use the SCoP's instructions. */
void ao_mark_replaced(struct ao_scop *scop);

/* models.c */
/* The library is as fast as a model's loops, so the path may hold those only if `forward` has
   changed one of their results. Gives an instruction in one if it has not, else AO_NONE. */
int ao_idle_model(struct ao_scop *scop);

/* loop-buffers.c */
/* Whether `plan` has no use for the buffers that loops allocate, and reorders those loops. */
bool ao_removes_loop_buffers(const struct ao_scop *scop, const struct ao_plan *plan);

/* gains.c */
/* Lists the stretches of the region that its outcomes tie together. */
void ao_list_gains(struct ao_scop *scop, struct ao_campaign *campaign, struct ao_attempt *attempt);
/* Work outside the first gain would only be copied, or would add its assumptions to the guard. */
bool ao_is_too_wide(const struct ao_scop *scop, const struct ao_attempt *attempt);

#endif
