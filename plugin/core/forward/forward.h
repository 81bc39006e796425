/* `forward`: makes temporaries vanish or shrink. */
#ifndef AFFOPT_FORWARD_H
#define AFFOPT_FORWARD_H

#include "scop/scop.h"

#include <isl/map.h>

/* From the iterations of `write` to those in which `read` gets what it stored. */
struct ao_flow {
    struct ao_access *write, *read;
    isl_set *pairs; /* a wrapped map */
};

/* Where the loads of one array get their values. */
struct ao_sources {
    AO_LIST(struct ao_flow) flows;
    isl_set *unwritten; /* the parameters for which some load has no store before it */
};

/* An array whose contents nothing needs after the region. */
struct ao_temporary {
    bool is_released;  /* the region allocates and frees it */
    bool is_revisited; /* the region may run on it again, perhaps by the fallback */
    bool is_covered;   /* all that is read has been written in the region */
    bool has_flows;
    AO_LIST(struct ao_flow) flows;
    int private_depth; /* no value passes between iterations of this many outer loops */
    int outcome;       /* that reports it, or AO_NONE */
    ao_location location;
};

/* temporaries.c; needs no isl. */
void ao_find_temporaries(struct ao_scop *scop);

/* block-calls.c */
/* Spells out memcpy and memset as loops, which other loops can then forward from or fuse with. */
void ao_spell_out_block_calls(struct ao_scop *scop);
/* Whether `statement` stands for the zeros that calloc provides. */
bool ao_is_implicit_fill(const struct ao_scop *scop, const struct ao_statement *statement);
/* Brings back the calls whose loops nothing has changed. */
void ao_restore_block_calls(struct ao_scop *scop);

/* flow.c; true if every read is covered. */
bool ao_find_flows(struct ao_scop *scop, struct ao_array *array);
/* Orders the accesses of one leaf, for ao_times. */
int ao_order_in_leaf(const struct ao_access *access);

/* last-store.c; false if the accesses are not of the simple kind that it handles. */
bool ao_find_last_stores(struct ao_scop *scop, ao_accesses accesses, struct ao_sources *sources);

/* copies.c */
void ao_forward_copies(struct ao_scop *scop);

/* contract.c */
void ao_contract_temporaries(struct ao_scop *scop);

/* removal.c */
/* Reports a change to `array` that involves the nodes `from` and `to`; once for each array. */
void ao_note_forwarded(struct ao_scop *scop, struct ao_array *array, struct ao_node *from,
                       struct ao_node *to, const char *format);
bool ao_may_forward(struct ao_scop *scop, const struct ao_array *array);
void ao_delete_store(struct ao_access *store);
/* Drops the allocations that the fast path no longer needs. */
void ao_remove_buffers(struct ao_scop *scop);

#endif
