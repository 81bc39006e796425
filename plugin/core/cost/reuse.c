/* Finds the data that fusing two loops would let them share while it is still in cache. */
#include "cost/cost.h"

#include <stdlib.h>

enum {
    FURTHEST_REUSE = 64 /* iterations */
};

static int counters_from(const struct ao_access *access, int depth)
{
    int count = 0;
    for (int d = depth; d < access->leaf->depth; d++)
        count += ao_poly_mentions(access->address, d);
    return count;
}

/* By how many iterations of the loops at `depth` the access `b` starts after `a`, if both go the
   same way through one array. */
static ao_poly lag_of(struct ao_scop *scop, const struct ao_access *a, const struct ao_access *b,
                      int depth)
{
    ao_poly distance = ao_poly_sub(b->address, a->address), rest;
    ao_poly step = ao_poly_coefficient(a->address, depth);
    if (a->array != b->array || !step || ao_poly_is_zero(step) ||
        ao_kinds(scop, distance) & AO_SYMBOL_DATA || ao_poly_mentions(distance, depth))
        return NULL;
    for (int d = depth + 1; d < AO_N_COUNTERS; d++)
        distance = ao_poly_substitute(distance, d, ao_number(scop, 0));
    ao_poly lag = ao_poly_divide(distance, step, &rest);
    if (!lag || (ao_poly_is_constant(step) && !ao_poly_is_constant(rest)))
        return NULL;
    if (ao_poly_is_constant(step))
        lag = ao_poly_offset(lag, ao_poly_constant_term(rest) / ao_poly_constant_term(step));
    return llabs(ao_poly_constant_term(lag)) <= FURTHEST_REUSE ? lag : NULL;
}

/* Whether every iteration goes over the same plane, as in a matrix product. */
static bool rereads_a_plane(ao_accesses accesses, int depth)
{
    AO_EACH (access, accesses)
        if (!ao_poly_mentions(access->address, depth) && counters_from(access, depth) > 1)
            return true;
    return false;
}

/* Two pieces of one row, such as its rims, are often short. One loop for both starts only once. */
static bool are_pieces_of_a_row(const struct ao_tree *a, const struct ao_tree *b, ao_accesses first,
                                ao_accesses second)
{
    if (!ao_holds_no_loop(a) || !ao_is_fused(a->parent) ||
        !ao_poly_equal(a->members.at[0].first, b->members.at[0].first) ||
        !ao_poly_equal(a->members.at[0].last, b->members.at[0].last))
        return false;
    AO_EACH (x, first)
        AO_EACH (y, second)
            if (x->is_write && y->is_write && x->array == y->array && x->subscripts &&
                y->subscripts && ao_poly_equal(ao_step(x), ao_step(y))) {
                bool is_same_row = true;
                for (int d = 0; d + 1 < x->array->dimensions.n; d++)
                    is_same_row &= ao_poly_equal(x->subscripts[d], y->subscripts[d]);
                if (is_same_row)
                    return true;
            }
    return false;
}

struct ao_reuse ao_find_reuse(struct ao_scop *scop, const struct ao_tree *a,
                              const struct ao_tree *b)
{
    struct ao_reuse best = {0};
    ao_accesses first = ao_instance_accesses(scop, a), second = ao_instance_accesses(scop, b);
    bool innermost = ao_holds_no_loop(a);
    /* Two planes might not fit the cache that held one. */
    if (innermost != ao_holds_no_loop(b) ||
        (rereads_a_plane(first, a->depth) && rereads_a_plane(second, a->depth)))
        return best;
    AO_EACH (x, first)
        AO_EACH (y, second) {
            ao_poly lag = lag_of(scop, x, y, a->depth);
            if (!lag ||
                (!innermost && (counters_from(x, a->depth) < 2 || counters_from(y, a->depth) < 2)))
                continue;
            /* Loops that start far apart meet only if they end together. */
            ao_poly far = ao_poly_offset(lag, -ao_poly_constant_term(lag));
            if (far->n && (!ao_is_affine(scop, far) ||
                           !ao_poly_is_constant(ao_poly_sub(ao_poly_add(b->members.at[0].last, far),
                                                            a->members.at[0].last))))
                continue;
            if (!best.exists || (x->array->temporary && !best.is_temporary))
                best = (struct ao_reuse){true, x->array->temporary != NULL, far};
        }
    if (!best.exists && are_pieces_of_a_row(a, b, first, second))
        best = (struct ao_reuse){.exists = true, .lag = ao_number(scop, 0)};
    return best;
}
