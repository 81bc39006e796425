/* What is known of a whole function before any region is modelled: which code a model can hold,
   and along which path most of the loops lie. */
#ifndef AFFOPT_SURVEY_H
#define AFFOPT_SURVEY_H

#include "model/scop.h"

enum ao_role {
    AO_ROLE_PLAIN,
    AO_ROLE_BLOCK_CALL, /* memcpy, memmove or memset */
    AO_ROLE_ALLOCATION,
    AO_ROLE_RELEASE,
    AO_ROLE_OBSTACLE
};

struct ao_surveyed_loop {
    int exit_block;           /* holds the test that ends it; AO_NONE if there is none */
    enum ao_refusal obstacle; /* why no model can hold it, if so */
    enum ao_refusal failure;  /* that, or why the region that starts with it failed */
    int failed_insn;          /* that is to blame for either, or AO_NONE */
    int height;               /* 1 for an innermost loop */
    int work;
    int fast_path; /* the number of the transformed region that holds it, or 0 */
    bool is_model; /* of a library call; see affopt/intrinsics.h */
    bool is_tried; /* as the start of a region, or on the path of one */
};

struct ao_survey {
    const struct ao_function *fn;
    const struct ao_options *options;
    unsigned char *roles; /* enum ao_role, for each instruction */
    bool *is_loop_buffer; /* allocations and releases that pair up within an iteration */
    struct ao_surveyed_loop *loops;
    /* For each block, the most work on a path from it within its loop: */
    int *work_to_latch; /* on a path without obstacles, or -1 */
    int *work_ahead;    /* up to the first obstacle */
    int n_fast_paths;
    bool has_irreducible_blocks, has_excess_precision;
    bool *is_replaced; /* instructions that a transformed region has covered */
    bool *is_pinned;   /* values that generated code uses */
    /* Scratch for one region at a time. An entry counts only if its stamp is current. */
    struct ao_traced_value *values;
    struct ao_traced_block *blocks;
    struct ao_traced_loop *traced_loops;
    int *visits;
    int stamp, hint_stamp, visit_stamp;
};

void ao_survey_function(struct ao_survey *survey, struct ao_pool *pool,
                        const struct ao_function *fn, const struct ao_options *options);

bool ao_is_loop_header(const struct ao_function *fn, int block);
/* Where the loop goes when its test ends it. */
int ao_after_loop(const struct ao_survey *survey, int loop);
bool ao_never_returns(const struct ao_function *fn, int block);
/* The work along the edge from `block` to `next`, as in `work`; -1 if that leaves the loop. */
int ao_work_along(const struct ao_survey *survey, const int *work, int block, int next);

/* loop-buffers.c */
void ao_find_loop_buffers(struct ao_survey *survey);

#endif
