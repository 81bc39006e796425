/* How much work a region needs before the fast path is worth its guard. */
#include "cost/cost.h"

#include "guard/guard.h"

/* In iterations of a short loop body. */
enum {
    GUARD_COST = 8,
    OVERLAP_CHECK_COST = 4,
    VECTORS_PAY_FROM = 64,
    GUARD_REGISTERS = 3,
    NEGLIGIBLE_PART = 32, /* of the iterations in a region, one in so many */
    WORTHWHILE_PART = 4,  /* of all passes over arrays, one in so many */
    /* Data of up to this many first-level caches stays in the second, which keeps up with loops. */
    CACHES_OF_DATA = 16
};

static int height_of(const struct ao_node *node)
{
    int height = 0;
    AO_EACH (child, node->children) {
        int below = height_of(child);
        height = below > height ? below : height;
    }
    return height + node->is_loop;
}

static const struct ao_node *tallest_child(const struct ao_node *loop)
{
    const struct ao_node *tallest = NULL;
    AO_EACH (child, loop->children)
        if (child->is_loop && (!tallest || height_of(child) > height_of(tallest)))
            tallest = child;
    return tallest;
}

ao_poly ao_iterations(struct ao_scop *scop, const struct ao_node *loop)
{
    const struct ao_node *inner = loop->is_group || loop->strip ? NULL : tallest_child(loop);
    ao_poly count = inner ? ao_iterations(scop, inner) : ao_number(scop, 1);
    if (loop->parent)
        count = ao_poly_mul(count, ao_poly_offset(ao_poly_sub(loop->last, loop->first), 1));
    /* A triangle counts as its bounding box. */
    for (const struct ao_node *outer = loop; count && outer->parent; outer = outer->parent) {
        bool shrinks = ao_poly_trend(ao_poly_coefficient(count, outer->depth)) < 0;
        count = ao_poly_substitute(count, outer->depth, shrinks ? outer->first : outer->last);
    }
    return count;
}

int ao_bytes_per_iteration(struct ao_scop *scop, struct ao_node *loop, bool temporaries_too)
{
    int bytes = 0;
    AO_EACH (array, scop->arrays) {
        ao_accesses accesses = ao_accesses_in(scop, loop, array);
        if (accesses.n && (temporaries_too || !array->temporary))
            bytes += (int)(ao_poly_constant_term(accesses.at[0]->size) % 4096);
    }
    return bytes > 0 ? bytes : 1;
}

int64_t ao_cache_iterations(struct ao_scop *scop, struct ao_node *loop)
{
    return (int64_t)CACHES_OF_DATA * scop->target->first_cache_bytes /
           ao_bytes_per_iteration(scop, loop, true);
}

/* What GCC or the profile knows that the iterations of the deepest nest cannot exceed. */
static double most_iterations(const struct ao_scop *scop, const struct ao_node *loop)
{
    const struct ao_node *inner = tallest_child(loop);
    double count = inner ? most_iterations(scop, inner) : 1;
    if (!loop->parent)
        return count;
    if (loop->loop == AO_NONE)
        return count * AO_LARGEST_PARAMETER;
    const struct ao_loop *l = &scop->fn->loops[loop->loop];
    int64_t known = l->measured_iterations >= 0 ? 2 * l->measured_iterations : l->most_iterations;
    return count * (double)(known >= 0 ? known : AO_LARGEST_PARAMETER);
}

static bool assume_work(struct ao_scop *scop, ao_poly work, int64_t least)
{
    if (least <= 1 || !work)
        return true;
    return most_iterations(scop, scop->root) >= (double)least &&
           ao_assume_nonnegative(scop, ao_poly_offset(work, -least), AO_BECAUSE_SIZE);
}

/* Where plain GCC is slow to vectorise, a fast path with vectors wins long before the cache. */
static bool gains_vectors(struct ao_scop *scop)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_EACH (loop, loops)
        if (loop->should_vectorise && loop->loop != AO_NONE && !scop->target->vectorises_freely &&
            !ao_poly_is_constant(loop->parent->strip ? loop->parent->last : loop->last) &&
            ao_body_class(scop, loop, false) == AO_VECTOR)
            return true;
    return false;
}

int ao_count_passes(struct ao_scop *scop)
{
    int passes = 0;
    AO_EACH (nest, scop->root->children)
        AO_EACH (array, scop->arrays)
            passes += nest->is_loop && ao_accesses_in(scop, nest, array).n;
    return passes;
}

/* Comparing more pointers than fit the scratch registers makes the function save others, even in
   calls too small to reach the comparisons. Single loops in a function of their own may be that
   short, so unless a profile says otherwise, fusion must then save much of their traffic. */
static bool burdens_small_calls(struct ao_scop *scop, int overlap_checks)
{
    if (overlap_checks <= scop->arrays.n ||
        scop->arrays.n + GUARD_REGISTERS <= scop->target->scratch_registers ||
        scop->fn->blocks[scop->fn->insns[scop->start].block].loop)
        return false;
    AO_EACH (outcome, scop->outcomes)
        if (!outcome.refusal && outcome.transformation != AO_FUSE)
            return false;
    AO_EACH (nest, scop->root->children)
        if (nest->is_loop &&
            ((!nest->strip && !ao_is_innermost(nest)) ||
             (nest->loop != AO_NONE && scop->fn->loops[nest->loop].measured_iterations >= 0)))
            return false;
    return WORTHWHILE_PART * (scop->passes - ao_count_passes(scop)) < scop->passes;
}

/* The iterations that the loops as written do at a time, if plain GCC vectorises them too. */
static int64_t lanes_without_us(struct ao_scop *scop)
{
    int64_t widest = 1;
    AO_EACH (outcome, scop->outcomes)
        if (!outcome.refusal && outcome.transformation != AO_FUSE)
            return 1;
    ao_accesses accesses = ao_accesses_in(scop, scop->root, NULL);
    AO_EACH (access, accesses) {
        if (!access->leaf->depth || !ao_is_innermost(access->leaf->parent))
            continue;
        if (!access->leaf->parent->should_vectorise)
            return 1;
        int64_t size = ao_poly_constant_term(access->size);
        widest = size > widest ? size : widest;
    }
    int64_t lanes = scop->target->vector_bytes / widest;
    return scop->target->vectorises_freely && lanes > 1 ? lanes : 1;
}

bool ao_is_negligible(const struct ao_scop *scop, double part, double whole)
{
    return !scop->options->unlimited_cost && part * NEGLIGIBLE_PART <= whole;
}

/* The fast path copies all of the region, so it should speed up the part that takes the time. */
static bool gains_only_aside(const struct ao_scop *scop)
{
    AO_EACH (outcome, scop->outcomes)
        if (!outcome.refusal && !ao_is_negligible(scop, outcome.weight, scop->weight))
            return false;
    return true;
}

bool ao_assume_profit(struct ao_scop *scop)
{
    int overlap_checks = 0;
    const struct ao_outcome *cheapest = NULL;
    bool saves_allocation = false;
    AO_EACH (check, scop->checks)
        overlap_checks += check.kind == AO_CHECK_APART;
    AO_EACH (outcome, scop->outcomes) {
        saves_allocation |= outcome.saves_allocation;
        if (!outcome.refusal && (!cheapest || outcome.pays_from < cheapest->pays_from))
            cheapest = &scop->outcomes.at[outcome_at];
    }
    if (scop->options->unlimited_cost || saves_allocation || !cheapest)
        return true;
    if (gains_only_aside(scop))
        return ao_fail(scop, AO_REFUSE_SMALL_PART, AO_NONE);
    if (burdens_small_calls(scop, overlap_checks))
        return ao_fail(scop, AO_REFUSE_GUARD_COSTS_MORE, AO_NONE);
    int64_t guard_cost = overlap_checks ? GUARD_COST + overlap_checks * OVERLAP_CHECK_COST : 0;
    guard_cost *= lanes_without_us(scop);
    int64_t least = cheapest->pays_from > VECTORS_PAY_FROM && gains_vectors(scop)
                        ? VECTORS_PAY_FROM
                        : cheapest->pays_from;
    return (assume_work(scop, cheapest->work, least) &&
            assume_work(scop, scop->work, guard_cost)) ||
           ao_fail(scop, AO_REFUSE_TOO_SHORT, AO_NONE);
}
