/* Unrolls, in the model, a short loop that only sums, such as one over the taps of a filter:

       for (x = 0; x < w; x++) {            for (x = 0; x < w; x++) {
           for (k = 0; k < 3; k++)    =>        s += a[x]; s += a[x + 1]; s += a[x + 2];
               s += a[x + k];                   ...

   The loop around it is then innermost, and can vectorise. At -O3 GCC has done this already. */
#include "extract/trace.h"
#include "model/context.h"
#include "model/relations.h"

#include <stdlib.h>

enum {
    MOST_TAPS = 9,
    MOST_OPERATIONS = 250,
    WIDEST_STEP = 4 /* elements */
};

static bool is_short(const struct ao_node *loop)
{
    return ao_poly_is_constant(loop->last) && ao_poly_constant_term(loop->last) < MOST_TAPS;
}

/* More than the most if something in `node` cannot be unrolled. */
static int64_t unrolled_operations(const struct ao_node *node, bool is_in_taps)
{
    int64_t count = 0;
    AO_EACH (operation, node->operations)
        count += operation->kind >= AO_OPERATION_MOVE || operation->sets_errno ||
                         (is_in_taps && operation->write)
                     ? MOST_OPERATIONS + 1
                     : operation->kind != AO_OPERATION_ASSIGN;
    AO_EACH (child, node->children) {
        if (child->is_loop && !is_short(child))
            return MOST_OPERATIONS + 1;
        int64_t times = child->is_loop ? ao_poly_constant_term(child->last) + 1 : 1;
        count += times * unrolled_operations(child, is_in_taps || child->is_loop);
    }
    return count;
}

static bool moves_in_small_steps(struct ao_scop *scop, struct ao_node *loop)
{
    ao_accesses accesses = ao_accesses_in(scop, loop, NULL);
    AO_EACH (access, accesses) {
        ao_poly step = ao_poly_coefficient(access->address, loop->depth);
        if (!ao_poly_is_constant(step) || ao_kinds(scop, access->address) & AO_SYMBOL_DATA ||
            llabs(ao_poly_constant_term(step)) > WIDEST_STEP * ao_poly_constant_term(access->size))
            return false;
    }
    return true;
}

/* `leaf` in one iteration of its loop, to stand in `domain` in the place of that loop. */
static struct ao_node *instance(struct ao_scop *scop, const struct ao_node *leaf,
                                const ao_poly *counters, isl_set *domain)
{
    struct ao_node place = *leaf;
    place.depth--;
    place.domain = domain;
    struct ao_operation *operation = ao_copy_operation(scop, leaf->operations.at[0]);
    ao_compose_operation(scop, operation, counters, leaf->depth);
    struct ao_node *copy = ao_new_leaf(scop, &place, operation);
    copy->is_border_piece = leaf->is_border_piece;
    return copy;
}

/* The restrictions of `leaf` in one iteration of its loop. False if they cannot hold there. */
static bool restrict_instance(struct ao_scop *scop, const struct ao_node *leaf,
                              const ao_poly *counters, ao_polys *restrictions)
{
    AO_EACH (p, leaf->restrictions) {
        ao_poly there = ao_poly_compose(ao_resolve(scop, p), counters, leaf->depth);
        if (ao_ceiling(scop, leaf->parent->parent, there) < 0)
            return false;
        AO_PUSH(&scop->pool, *restrictions, there);
    }
    return true;
}

/* NULL if `leaf` does not run in that iteration. */
static isl_set *instance_domain(struct ao_scop *scop, const struct ao_node *leaf,
                                const ao_poly *counters)
{
    const struct ao_node *loop = leaf->parent;
    if (leaf->domain == loop->domain)
        return ao_traced(scop, ao_preheader_of(scop->fn, loop->loop))->domain;
    isl_multi_aff *tap = ao_multi_aff(scop, counters, leaf->depth, loop->depth);
    isl_set *domain = ao_keep(scop, isl_set_preimage_multi_aff(isl_set_copy(leaf->domain), tap));
    return ao_is_empty(ao_in_lean_context(scop, isl_set_copy(domain))) ? NULL : domain;
}

static void unroll(struct ao_scop *scop, struct ao_node *loop)
{
    ao_poly *counters = ao_identity_counters(scop);
    for (int tap = 0; tap <= ao_poly_constant_term(loop->last); tap++) {
        isl_set *before = NULL, *after = NULL;
        counters[loop->depth] = ao_number(scop, tap);
        AO_EACH (leaf, loop->children) {
            if (leaf->domain != before)
                after = instance_domain(scop, leaf, counters);
            before = leaf->domain;
            ao_polys restrictions = {0};
            if (!after || !restrict_instance(scop, leaf, counters, &restrictions))
                continue;
            struct ao_node *copy = instance(scop, leaf, counters, after);
            copy->restrictions = restrictions;
            ao_insert_child(scop, loop->parent, ao_child_index(loop), copy);
        }
    }
    ao_remove_child(loop);
}

void ao_unroll_taps(struct ao_scop *scop)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_EACH (loop, loops) {
        if (!scop->target->vector_bytes || is_short(loop) || ao_is_innermost(loop) ||
            loop->alternates || loop->share || unrolled_operations(loop, false) > MOST_OPERATIONS ||
            !moves_in_small_steps(scop, loop))
            continue;
        ao_nodes taps = ao_loops(scop, loop);
        for (int i = taps.n - 1; i > 0; i--)
            unroll(scop, taps.at[i]);
    }
}
