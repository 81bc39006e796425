/* The parts of the estimate. */
#ifndef AFFOPT_COST_PARTS_H
#define AFFOPT_COST_PARTS_H

#include "cost/cost.h"

/* body.c */
/* In cycles for one iteration of an innermost loop, with all its lanes. */
struct ao_body_cost {
    double throughput;
    double chain; /* the longest that one iteration hands on to the next */
    double entry; /* for each run of the loop */
    double alone; /* for one lane, or one iteration outside GCC's vectors */
    int factor;   /* the iterations in one of GCC's vectors; else 1 */
    int steps;    /* the iterations that run at once in full tiles */
    int vectors;  /* of ours, in one row of a full tile */
    int masked;   /* the lanes that run together at the edge of a tile, under a mask; else 0 */
    double instructions;
};

/* Of `body`, which `loop` runs directly or through lanes. */
struct ao_body_cost ao_cost_of_body(struct ao_scop *scop, const struct ao_tree *loop, ao_nodes body,
                                    enum ao_viewpoint viewpoint);

/* chains.c */
struct ao_chain {
    double cycles;
    bool is_through_memory; /* from one element to another, which rules out vectors */
};

/* `promotes` if an element that the loop does not move over is in a register, and `commons` if one
   that an earlier iteration stored is. */
struct ao_chain ao_longest_chain(struct ao_scop *scop, ao_operations body, int depth, bool promotes,
                                 bool commons);
double ao_latency(const struct ao_scop *scop, const struct ao_operation *operation);

/* footprint.c */
/* How one access moves through memory. */
struct ao_stream {
    const struct ao_access *access;
    double steps[AO_N_COUNTERS];  /* in bytes; -1 for one that only the run time knows */
    int same_step[AO_N_COUNTERS]; /* an outer loop with the same such step, or AO_NONE */
    /* Within the loops from this depth out, it touches the same lines as an earlier stream. */
    int leader, joins_at;
};

typedef AO_LIST(struct ao_stream) ao_streams;

struct ao_traffic {
    double lines;                       /* that the cache must hold */
    double first_misses, second_misses; /* cycles to bring them into each cache */
};

ao_streams ao_streams_of(struct ao_scop *scop, ao_accesses accesses);
/* What streams `first` up to `end` touch in one run of the loops from `depth` in. `trips` has a
   row of AO_N_COUNTERS for each stream. */
struct ao_traffic ao_footprint(const struct ao_scop *scop, ao_streams streams, int first, int end,
                               int depth, const double *trips);

#endif
