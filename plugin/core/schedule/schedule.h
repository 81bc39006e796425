/* Other orders for a SCoP's statements. Each function builds a new tree. */
#ifndef AFFOPT_SCHEDULE_H
#define AFFOPT_SCHEDULE_H

#include "model/advice.h"

/* fusion.c */
/* Whether `loop` shares data with an earlier sibling that it does not plainly have to wait for.
   Notes a refusal if not. Needs no isl. */
bool ao_may_fuse(struct ao_scop *scop, const struct ao_advice *advice, const struct ao_tree *loop);
struct ao_tree *ao_fuse_loops(struct ao_scop *scop, const struct ao_advice *advice,
                              const struct ao_tree *root);

/* bodies.c */
/* Appends the fused innermost `loop` to `parent`: as one body, on strips, or as its members. */
void ao_append_bodies(struct ao_scop *scop, const struct ao_advice *advice, struct ao_tree *parent,
                      const struct ao_tree *loop);

/* collapse.c */
/* Whether the innermost `loop` gains from becoming one with the loop around it. Needs no isl. */
bool ao_may_collapse(struct ao_scop *scop, const struct ao_advice *advice,
                     const struct ao_plan *plan, const struct ao_tree *loop);
/* Marks such loops in a plan whose other marks are set. */
void ao_collapse_nests(struct ao_scop *scop, const struct ao_advice *advice,
                       const struct ao_plan *plan);

/* moves.c */
enum ao_move_kind {
    AO_MOVE_SINK,           /* takes the loop, or each strip of it, to the inside of its body */
    AO_MOVE_SINK_RECTANGLE, /* the same up to where the triangular `stop` ends for the strip's first
                             */
    AO_MOVE_SPLIT,          /* runs the loop up to `point`, there, and after it */
    AO_MOVE_TILE_TRIANGLES  /* see triangles.c */
};

/* One step from one order to another. */
struct ao_move {
    enum ao_move_kind kind;
    const struct ao_node *loop; /* of the source; if it has been cut, its innermost piece */
    int64_t strip;              /* 0 to move the whole of it */
    enum ao_loop_kind lanes;    /* what becomes of it inside an innermost loop */
    const struct ao_node *stop; /* it goes no further than into this loop, if that is set */
    int64_t skew; /* each of its iterations runs the innermost loop so much later than the last */
    bool packs;   /* operands are packed for each strip */
    ao_poly point;
    const struct ao_statement *sake; /* if not the target, the statement that it is made for */
    int64_t across; /* in a tile of triangles, the strip of the loops right in `loop` */
    int64_t width;  /* and the lanes of a vector; 0 for none */
};

typedef AO_LIST(struct ao_move) ao_moves;

/* The tree under the root `nest`, with the moves made for the sake of the statement numbered
   `target`. NULL if it would be too deep. */
struct ao_tree *ao_make_moves(struct ao_scop *scop, const struct ao_tree *nest, int target,
                              ao_moves moves);

/* triangles.c */
/* Whether the innermost loop `terms` grows with one of the two loops around it, in a way that
   leaves them rectangles. */
bool ao_is_triangle_of_sums(const struct ao_tree *terms);
/* Appends `outer`, which is as the source has it, with tiles for those. Changes `counters`. */
void ao_append_triangles(struct ao_scop *scop, struct ao_tree *parent, const struct ao_tree *outer,
                         struct ao_move move, ao_poly *counters);

/* wavefront.c */
/* Whether the outermost `loop` sweeps the same grids in each iteration. Needs no isl. */
bool ao_is_time_loop(struct ao_scop *scop, const struct ao_tree *loop);
/* A root with that loop in tiles of so many `steps`; NULL if its sweeps have no rows in common. */
struct ao_tree *ao_tile_time_steps(struct ao_scop *scop, const struct ao_tree *loop, int64_t steps);

/* candidates.c; needs no isl. */
struct ao_candidate {
    enum ao_transformation transformation;
    const char *remark;
    ao_moves moves;
};

typedef AO_LIST(struct ao_candidate) ao_candidates;

/* Orders that might suit the innermost `loop`, legal or not. */
ao_candidates ao_propose_orders(struct ao_scop *scop, const struct ao_advice *advice,
                                const struct ao_tree *loop);
/* The same candidate with every factor as `tile-size` says. */
struct ao_candidate ao_force_factors(struct ao_scop *scop, struct ao_candidate candidate,
                                     const struct ao_tree *loop);

/* legality.c; needs no isl. */
/* Why the order is illegal, as far as scalars and constant dependence distances tell. */
enum ao_refusal ao_screen_order(struct ao_scop *scop, const struct ao_tree *root);
/* By how much the innermost `loop` must be skewed for strips of `outer` to sink into it. */
int64_t ao_least_skew(struct ao_scop *scop, const struct ao_tree *loop,
                      const struct ao_node *outer);

#endif
