/* What GCC may assume of the loops of a plan. */
#include "model/dependences.h"
#include "model/vectors.h"

#include <stdlib.h>

enum {
    HEAVY_WEIGHT = 8 /* of arithmetic beside a sum in order, from which vectors pay */
};

static bool is_promoted(const struct ao_tree *loop, const struct ao_access *access)
{
    AO_EACH (promotion, loop->promotions)
        if (ao_is_promoted_by(&promotion, access))
            return true;
    return false;
}

static ao_accesses accesses_in_memory(struct ao_scop *scop, const struct ao_tree *loop,
                                      ao_nodes body)
{
    ao_accesses all = ao_accesses_of(scop, body), left = {0};
    AO_EACH (access, all)
        if (!is_promoted(loop, access))
            AO_PUSH(&scop->pool, left, access);
    return left;
}

static bool moves_on(const struct ao_access *access)
{
    ao_poly step = ao_step(access);
    return ao_poly_is_constant(step) && ao_poly_is_constant(access->size) &&
           llabs(ao_poly_constant_term(step)) >= ao_poly_constant_term(access->size) &&
           !ao_poly_mentions(access->rolling, access->leaf->depth - 1);
}

/* GCC is told to ignore what it cannot analyse, so even within one iteration only accesses whose
   addresses are plainly the same may meet. */
static bool has_independent_iterations(struct ao_scop *scop, const struct ao_tree *loop,
                                       ao_accesses accesses)
{
    AO_EACH (a, accesses) {
        if (a->is_write && !moves_on(a))
            return false;
        AO_EACH (b, accesses) {
            bool is_same = ao_poly_equal(a->address, b->address) &&
                           ao_poly_equal(a->size, b->size) &&
                           (!a->rolling || ao_poly_equal(a->rolling, b->rolling));
            if (a_at < b_at && !is_same && ao_may_conflict(scop, a, b, loop->depth))
                return false;
        }
    }
    return true;
}

static void mark_loop(struct ao_scop *scop, const struct ao_plan *plan, struct ao_tree *loop)
{
    ao_nodes body = ao_body(scop, plan, loop);
    ao_accesses accesses = accesses_in_memory(scop, loop, body);
    enum ao_vector_class class = ao_body_class(scop, body, AO_PROMOTED);
    bool stores = false;
    AO_EACH (access, accesses) {
        stores |= access->is_write;
        class = access->is_write && !moves_on(access) ? AO_SCALAR : class;
    }
    if (class == AO_SCALAR || ao_may_overlap_unchecked(scop, accesses, accesses))
        return;
    bool is_independent = has_independent_iterations(scop, loop, accesses);
    if (!is_independent && ao_loop_class(scop, loop) == AO_SCALAR)
        return;
    ao_require_no_alias(scop, accesses, accesses);
    loop->marks = (struct ao_loop_marks){.no_alias = true,
                                         .is_independent = is_independent,
                                         .should_vectorise =
                                             class == AO_VECTOR || stores ||
                                             ao_arithmetic_weight(scop, body) >= HEAVY_WEIGHT};
}

/* Lanes share loads only if GCC can tell that the stores between them go elsewhere. */
static void mark_kernel(struct ao_scop *scop, const struct ao_plan *plan, struct ao_tree *loop)
{
    ao_accesses accesses = ao_accesses_of(scop, ao_body(scop, plan, loop));
    loop->marks.no_alias = !ao_may_overlap_unchecked(scop, accesses, accesses);
    if (loop->marks.no_alias)
        ao_require_no_alias(scop, accesses, accesses);
}

void ao_mark_loops(struct ao_scop *scop, const struct ao_plan *plan)
{
    ao_trees loops = ao_tree_loops(scop, plan->root);
    AO_EACH (loop, loops) {
        const struct ao_node *call = ao_source_loop(loop)->block_call;
        if (loop->kind != AO_LOOP_PLAIN ||
            (call && call->depth <= loop->depth &&
             ao_untouched_call(scop, plan, ao_tree_ancestor(loop, call->depth))))
            continue;
        if (ao_innermost_lanes(loop))
            mark_kernel(scop, plan, loop);
        else if (ao_holds_no_loop(loop))
            mark_loop(scop, plan, loop);
    }
}
