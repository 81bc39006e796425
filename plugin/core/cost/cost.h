/* What loops gain from a transformation, and what they stand to lose. */
#ifndef AFFOPT_COST_H
#define AFFOPT_COST_H

#include "scop/scop.h"

/* vectors.c */
enum ao_vector_class {
    AO_SCALAR,
    AO_ORDERED_SUM, /* adds up reals in order: as fast either way */
    AO_VECTOR
};

/* Of an innermost loop, from its statements alone. `unit_strides` counts a stride that is a
   parameter as 1. Needs no isl. */
enum ao_vector_class ao_body_class(struct ao_scop *scop, struct ao_node *loop, bool unit_strides);
/* The same with the dependences through memory. */
enum ao_vector_class ao_loop_class(struct ao_scop *scop, struct ao_node *loop);
/* The arithmetic of one iteration, in additions. */
/* Whether sharing this body makes some iterations of each row scalar that plain GCC vectorises. */
bool ao_loses_vectors_at_ends(struct ao_scop *scop, struct ao_node *loop);
int ao_arithmetic_weight(struct ao_scop *scop, struct ao_node *loop);
/* By how many bytes an access moves in each iteration of its innermost loop. */
ao_poly ao_step(const struct ao_access *access);
/* Notes what GCC may assume of each innermost loop. Contraction must come later. */
void ao_mark_independent_loops(struct ao_scop *scop);
void ao_mark_vector_loops(struct ao_scop *scop);

/* reuse.c; needs no isl. */
struct ao_reuse {
    struct ao_access *first, *second; /* NULL if there is none */
    ao_poly lag;                      /* iterations by which the second loop starts later */
    bool is_temporary;
};

/* Data that two sibling loops would use at about the same time if they were fused. */
struct ao_reuse ao_find_reuse(struct ao_scop *scop, struct ao_node *a, struct ao_node *b);
/* Whether GCC's unroll-and-jam may take up a nest: it does so only to save an access. */
bool ao_invites_jam(struct ao_scop *scop);

/* growth.c; needs no isl. */
/* For a region without temporaries. One that cannot fuse only speeds up lone loops. */
enum ao_refusal ao_why_not_grow(struct ao_scop *scop, bool may_fuse);
void ao_note_growth(const struct ao_scop *scop);

/* profit.c */
enum {
    AO_VECTOR_PAYS_FROM = 8 /* iterations of the innermost loop */
};

/* Iterations of the deepest nest in `loop`, for one run of it. */
ao_poly ao_iterations(struct ao_scop *scop, const struct ao_node *loop);
/* The iterations from which on the data of `loop` no longer stays in the nearer caches. */
int64_t ao_cache_iterations(struct ao_scop *scop, struct ao_node *loop);
int ao_bytes_per_iteration(struct ao_scop *scop, struct ao_node *loop, bool temporaries_too);
/* How often a nest goes over an array, over all nests and arrays. */
int ao_count_passes(struct ao_scop *scop);
/* Whether a gain in `part` of so many iterations is not worth a copy of the `whole`. */
bool ao_is_negligible(const struct ao_scop *scop, double part, double whole);
/* Has the guard check that there is enough work to pay. */
bool ao_assume_profit(struct ao_scop *scop);

#endif
