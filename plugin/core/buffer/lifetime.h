/* Where in the control flow a buffer is still needed. */
#ifndef AFFOPT_LIFETIME_H
#define AFFOPT_LIFETIME_H

#include "buffer/flow.h"

struct ao_block_edge {
    int from, to;
};

typedef AO_LIST(struct ao_block_edge) ao_block_edges;

/* A walk forwards through `loop` that meets each instruction at most once. */
struct ao_walk {
    int loop;
    bool (*passes)(struct ao_walk *walk, int insn); /* false ends that path */
    struct ao_analysis *analysis;
    int target;           /* for `passes` */
    ao_indices found;     /* by `passes` */
    ao_block_edges exits; /* from the loop, that the walk reaches */
};

/* From each of `starts` on, or from just after each. False if the work is used up. */
bool ao_walk_from(struct ao_walk *walk, ao_indices starts);
bool ao_walk_after(struct ao_walk *walk, ao_indices insns);

ao_block_edges ao_loop_entries(struct ao_analysis *analysis, int loop);

/* Each of the following is true if the work is used up. */

/* Whether a value made from an earlier result of `site` may be used after `site` runs again.
   Pointers in memory are not seen. */
bool ao_overlaps_itself(struct ao_analysis *analysis, int site, const struct ao_flow *flow);

bool ao_may_repeat(struct ao_analysis *analysis, int site);

/* Whether the function may be re-entered between `site` and an access to its buffer, which must
   not overlap itself. */
bool ao_spans_reentry(struct ao_analysis *analysis, int site, const struct ao_flow *flow);

/* The first call that may re-enter on each path from `sites`. Lifts the bound on work. */
ao_indices ao_first_reentries(struct ao_analysis *analysis, ao_indices sites);

#endif
