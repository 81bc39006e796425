/* What transformations ask the cost model while they build a plan. They know what is legal, and it
   knows what pays. None of these changes anything. */
#ifndef AFFOPT_ADVICE_H
#define AFFOPT_ADVICE_H

#include "model/plan.h"

/* Data that two sibling loops would use at about the same time if they were fused. */
struct ao_reuse {
    bool exists, is_temporary;
    ao_poly lag; /* iterations by which the second loop starts later */
};

/* The factors of tiles. */
struct ao_factors {
    int rows, vectors; /* of a register tile */
    int line_bytes;
};

struct ao_advice {
    struct ao_reuse (*find_reuse)(struct ao_scop *scop, const struct ao_tree *a,
                                  const struct ao_tree *b);
    /* Whether fusing the two would speed up too little of what it copies. */
    bool (*is_small_part)(struct ao_scop *scop, const struct ao_tree *a, const struct ao_tree *b);
    /* Whether two innermost loops that fuse should run as one body. */
    bool (*shares_body)(struct ao_scop *scop, const struct ao_tree *a, const struct ao_tree *b);
    /* For how many iterations the loops in `fused` should take turns otherwise. */
    int64_t (*strip_length)(struct ao_scop *scop, const struct ao_tree *fused);
    /* Whether a copy is worth keeping, if without it `read` would load from `source` at `address`
       and convert so often. */
    bool (*copy_pays)(struct ao_scop *scop, const struct ao_access *read,
                      const struct ao_access *source, ao_poly address, int conversions,
                      bool is_reused);
    bool (*is_worth_a_register)(struct ao_scop *scop, ao_nodes body,
                                const struct ao_access *access);
    /* Whether rows that are contiguous if `gaps` are zero should run as one loop. */
    bool (*joins_rows)(struct ao_scop *scop, const struct ao_tree *loop, ao_polys gaps,
                       bool is_alone);
    struct ao_factors (*factors)(const struct ao_target *target);
};

#endif
