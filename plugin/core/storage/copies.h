/* Stores whose value a reader could get for itself, and what forwarding does with them. */
#ifndef AFFOPT_COPIES_H
#define AFFOPT_COPIES_H

#include "model/advice.h"

/* How a store gets its value. */
struct ao_copy {
    struct ao_access *store;
    ao_operations steps; /* each after those that it reads; none for an invariant */
    ao_accesses loads;   /* among them */
    int conversions;
    bool computes; /* it does more than convert one load or an invariant */
};

/* copies.c */
bool ao_find_copy(struct ao_scop *scop, struct ao_access *store, struct ao_copy *copy);
/* The store's counters in terms of the read's, if one affine map gives them; else NULL. */
ao_poly *ao_source_counters(struct ao_scop *scop, const struct ao_flow *flow);
/* Has `read` repeat the steps of the copy, for those counters. */
void ao_redirect(struct ao_scop *scop, const struct ao_copy *copy, struct ao_access *read,
                 const ao_poly *counters);

/* The pairs of their iterations in which `a` comes first. */
__isl_give isl_map *ao_happens_before(struct ao_scop *scop, const struct ao_access *a,
                                      const struct ao_access *b);

/* copy-back.c; before any flows are found. */
/* Moves the stores that overwrite the source of several copies to a nest of their own. */
void ao_delay_stores(struct ao_scop *scop);

/* overwritten.c, for an array that outlives the region. */
/* Has the guard check, if it can, that the last nest to write `array` writes just what the earlier
   ones do. Their bounds often come from different descriptors. */
void ao_assume_overwritten(struct ao_scop *scop, const struct ao_array *array);
/* Whether only the reads in its flows can see what `store` writes, and they see nothing older. */
bool ao_dies_in_region(struct ao_scop *scop, struct ao_access *store);
/* Has the guard check what that rests on. */
void ao_require_unseen(struct ao_scop *scop, struct ao_access *store);

/* pieces.c */
/* Splits each read of `array` that has several sources into pieces that have one each. The sources
   must be sure to store. False, with nothing changed, if the pieces would be too many. */
bool ao_split_by_source(struct ao_scop *scop, const struct ao_array *array);

#endif
