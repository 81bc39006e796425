/* The allocations of a function, and what is planned for each. */
#ifndef AFFOPT_SITES_H
#define AFFOPT_SITES_H

#include "affopt/edit.h"
#include "buffer/lifetime.h"

struct ao_slot {
    uint64_t bytes; /* 0 if the buffer gets none */
    bool is_guarded;
    bool needs_flag; /* an earlier buffer may still be in the slot */
    /* If a loop keeps the slot as it would a heap buffer, the releases that it takes over. */
    ao_indices kept_releases;
    ao_operand address; /* of such a slot, once it is declared */
};

struct ao_site {
    int call;
    struct ao_request request;
    ao_indices clearings; /* memsets that the request includes */
    bool always_holds;    /* the request does; else most_bytes is UINT64_MAX */
    uint64_t least_bytes, most_bytes;
    uint64_t largest_slot;
    double frequency;
    bool is_cold; /* and the cost model cares */
    bool is_followed;
    struct ao_flow flow;
    struct ao_slot slot;
    bool may_be_hoisted;
};

struct ao_sites {
    struct ao_site *at; /* the most frequent first */
    int n;
    struct ao_site **by_insn;
};

struct ao_sites ao_find_sites(struct ao_analysis *analysis);

const struct ao_flow *ao_site_flow(struct ao_analysis *analysis, struct ao_site *site);

/* Not so, but in a dump, for a buffer that is meant to outlive the function. */
bool ao_site_deserves_remark(const struct ao_analysis *analysis, const struct ao_site *site);

static inline ao_location ao_site_location(const struct ao_analysis *analysis,
                                           const struct ao_site *site)
{
    return analysis->fn->insns[site->call].location;
}

struct ao_subject ao_site_subject(const struct ao_analysis *analysis, const struct ao_site *site);

static inline bool ao_site_always_fits(const struct ao_site *site, uint64_t bytes)
{
    return site->always_holds && site->most_bytes <= bytes;
}

static inline bool ao_site_leaves_heap(const struct ao_site *site)
{
    return site->slot.bytes && !site->slot.is_guarded;
}

/* Code for a request's size. */
struct ao_size_test {
    ao_operand bytes; /* for a string, its length */
    ao_operand fits;  /* the request holds and is for at most the given bytes; NULL if certain */
};

struct ao_size_test ao_emit_size_test(const struct ao_analysis *analysis,
                                      const struct ao_site *site, uint64_t most_bytes);

/* Gives `buffer` the contents that the allocation promises. */
void ao_emit_filling(const struct ao_analysis *analysis, const struct ao_site *site,
                     ao_operand buffer, ao_operand bytes);

/* After the other edits of a site that moves: the allocation takes over from its memsets. */
void ao_emit_clearing(const struct ao_analysis *analysis, const struct ao_site *site);

/* Either may be NULL for true. */
ao_operand ao_emit_both(ao_operand a, ao_operand b);

#endif
