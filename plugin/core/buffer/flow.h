/* Follows a pointer to everything that may be made from it, in any order of execution: through
   arithmetic, PHIs, callees, and local memory that holds it, to two loads deep.

       p = malloc(n);          p points
       view.data = p + 4;      &view holds it in word 0
       sum(&view);             harmless if the summary of `sum` says so of that word
       last = &view;           escapes, as `last` is global */
#ifndef AFFOPT_FLOW_H
#define AFFOPT_FLOW_H

#include "buffer/analysis.h"
#include "buffer/taint.h"

struct ao_flow {
    enum ao_refusal escape; /* the rest is incomplete if there is one */
    int culprit;            /* the instruction, or AO_NONE */
    struct ao_effects effects;
    ao_indices values;   /* that may point into the buffer */
    ao_indices releases; /* calls that may release it, and do nothing else */
    ao_indices accesses; /* instructions that may read or write it, or compare its address */
    bool is_held;        /* in memory */
};

/* The result of the allocation `call`; to be returned or freed by a callee is to escape. */
struct ao_flow ao_follow_buffer(struct ao_analysis *analysis, int call);

/* What the function does to a pointer that its parameter `value` leads to as `taint` says. */
struct ao_effects ao_follow_parameter(struct ao_analysis *analysis, int value,
                                      struct ao_taint taint);

#endif
