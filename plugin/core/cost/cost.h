/* The one estimate of what a plan costs, in cycles and in bytes, and every threshold. */
#ifndef AFFOPT_COST_H
#define AFFOPT_COST_H

#include "model/advice.h"

/* estimate.c */
enum ao_viewpoint {
    AO_AS_WRITTEN, /* what plain GCC makes of the loops */
    AO_AS_HOPED,   /* a draft, if isl finds nothing in the way of its registers and vectors */
    AO_AS_MARKED
};

/* The iterations to assume for loops whose bounds only the run time knows. */
struct ao_sizes {
    double usual;
    ao_poly extent; /* the loops of this extent have another: */
    double extent_size;
    ao_polys floors; /* in pairs: an extent, and the least size that it has */
};

/* The iterations of a loop of the source; a triangle counts as its box. */
double ao_source_trips(const struct ao_scop *scop, const struct ao_node *loop, ao_poly extent,
                       struct ao_sizes sizes);

struct ao_estimate;

/* Does the part of the work that is the same for all sizes. Needs no isl. */
const struct ao_estimate *ao_estimate_plan(struct ao_scop *scop, const struct ao_plan *plan,
                                           enum ao_viewpoint viewpoint);
double ao_cycles(const struct ao_estimate *estimate, struct ao_sizes sizes);
/* The geometric mean of those at `sizes` and at larger ones, where fusion saves a pass over memory.
 */
double ao_cycles_in_and_past_caches(const struct ao_estimate *estimate, struct ao_sizes sizes);
bool ao_is_clearly_less(double cycles, double other);
/* Whether `cycles` save nearly as much of `before` as `least` do. */
bool ao_is_as_good(double cycles, double least, double before);
double ao_code_bytes(const struct ao_estimate *estimate);
/* Sizes at which the loops take long enough to matter. */
struct ao_sizes ao_typical_sizes(struct ao_scop *scop, const struct ao_tree *root);
/* Those at which the grids of a time loop outgrow the caches. */
struct ao_sizes ao_sizes_past_caches(struct ao_scop *scop, const struct ao_tree *root);
/* The one or the other, to judge a plan with these outcomes. */
struct ao_sizes ao_sizes_for(struct ao_scop *scop, ao_outcomes outcomes,
                             const struct ao_tree *root);
/* Whether plain GCC vectorises the innermost `loop` of the source. */
bool ao_gcc_vectorises(struct ao_scop *scop, const struct ao_node *loop, ao_nodes body);
/* Marks the leaves in which those vectors may raise flags anyway; see model/flags.c. */
void ao_note_speculation(struct ao_scop *scop);

/* profit.c */
/* Whether an order of so many cycles is worth more than one of `before`. */
bool ao_is_better_order(const struct ao_scop *scop, double cycles, double before);
/* Why a fast path is not worth its code, if so. */
enum ao_refusal ao_why_not_copy(struct ao_scop *scop, const struct ao_estimate *written,
                                const struct ao_estimate *planned);
/* The same, and has the guard check that there is enough work to pay. */
bool ao_assume_profit(struct ao_scop *scop, const struct ao_estimate *written,
                      const struct ao_estimate *planned);

/* Whether the loops of a fast path should be a function of their own. */
bool ao_should_outline(struct ao_scop *scop, const struct ao_plan *plan);

/* advice.c */
extern const struct ao_advice ao_cost_advice;
/* Marks fused loops that stay scalar, in a plan whose other marks are set. */
void ao_unroll_short_bodies(struct ao_scop *scop, const struct ao_plan *plan);
int64_t ao_steps_in_tile(const struct ao_node *time_loop);

/* reuse.c; needs no isl. */
struct ao_reuse ao_find_reuse(struct ao_scop *scop, const struct ao_tree *a,
                              const struct ao_tree *b);

/* folding.c */
int ao_fields_loaded_in(const struct ao_scop *scop, const struct ao_node *loop);
/* Whether the loop gains from folded fields or strides alone. Needs no isl. */
bool ao_folding_may_pay(struct ao_scop *scop, const struct ao_tree *loop);
void ao_note_folded_loops(struct ao_scop *scop, const struct ao_tree *root);
/* Whether the innermost `loop` of a nest may gain vectors from the guard alone. Needs no isl. */
bool ao_guard_may_vectorise(struct ao_scop *scop, const struct ao_tree *loop);
void ao_note_vectorised_nests(struct ao_scop *scop, const struct ao_plan *plan);
/* Whether only the guard lets GCC keep what `loop` last stored in a register. Needs no isl. */
bool ao_guard_frees_recurrence(struct ao_scop *scop, const struct ao_tree *loop);
void ao_note_freed_recurrences(struct ao_scop *scop, const struct ao_plan *plan);
/* Reports the nests that other transformations could change only as affine ones. */
void ao_note_affine_nests(struct ao_scop *scop);

#endif
