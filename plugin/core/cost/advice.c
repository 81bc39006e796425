/* The choices within a transformation, which are too many to estimate one by one. */
#include "cost/cost.h"

#include "model/dependences.h"
#include "model/vectors.h"

#include <stdlib.h>

enum {
    STEPS_IN_TILE = 8,
    NEGLIGIBLE_PART = 32, /* of the iterations in a region, one in so many */
    MOST_STREAMS = 12,    /* past this, pointers spill and the first cache runs out of ways */
    MOST_OPERATIONS = 300,
    TRIFLING_WEIGHT = 2, /* arithmetic that gains less from vectors than a temporary costs */
    HEAVY_WEIGHT = 8,    /* arithmetic for which vectors matter more than a copy does */
    LONGEST_STRIP = 512,
    SHORTEST_STRIP = 128,
    CACHE_SHARE = 4, /* a strip fills this part of the first cache */
    NEAR_STEP = 4,   /* elements; a step up to this still uses most of each cache line */
    LONG_ROW = 64,
    WIDEST_TILE_LINES = 2,
    TILE_ROWS = 4,
    SHORT_BODY = 8 /* operations, which take no longer than the branch back */
};

static bool is_negligible(const struct ao_scop *scop, double part, double whole)
{
    return !scop->options->unlimited_cost && part * NEGLIGIBLE_PART <= whole;
}

static bool is_small_part(struct ao_scop *scop, const struct ao_tree *a, const struct ao_tree *b)
{
    const struct ao_tree *root = ao_tree_ancestor(a, -1);
    double first = ao_guess_iterations(ao_source_loop(a)),
           second = ao_guess_iterations(ao_source_loop(b));
    for (int i = ao_tree_index(ao_tree_ancestor(a, 0)); i <= ao_tree_index(ao_tree_ancestor(b, 0));
         i++)
        if (!root->children.at[i]->statement &&
            is_negligible(scop, first < second ? first : second,
                          ao_guess_iterations(ao_source_loop(root->children.at[i]))))
            return true;
    return false;
}

static int count_streams(struct ao_scop *scop, ao_accesses first, ao_accesses second)
{
    ao_accesses streams = {0};
    for (int i = 0; i < first.n + second.n; i++) {
        struct ao_access *access = i < first.n ? first.at[i] : second.at[i - first.n];
        bool is_new = !access->array->temporary;
        AO_EACH (stream, streams)
            is_new = is_new && !ao_poly_is_constant(ao_poly_sub(stream->address, access->address));
        if (is_new)
            AO_PUSH(&scop->pool, streams, access);
    }
    return streams.n;
}

/* A vector load that straddles a recent store waits for it to reach the cache. */
static bool reads_earlier_iterations(struct ao_scop *scop, ao_accesses first, ao_accesses second,
                                     int depth)
{
    AO_EACH (store, first)
        AO_EACH (load, second)
            if (store->is_write && !load->is_write &&
                !ao_poly_equal(store->address, load->address) &&
                ao_greatest_distance(scop, load, store, depth) > 0)
                return true;
    return false;
}

/* GCC carries a stencil's elements from one iteration to the next in registers, but not if the
   loop also stores to that array. */
static bool disturbs_stencil(ao_accesses writers, ao_accesses readers)
{
    AO_EACH (left, readers)
        AO_EACH (right, readers) {
            ao_poly distance = ao_poly_sub(right->address, left->address);
            if (left->is_write || right->is_write || left->array->temporary ||
                !ao_poly_is_constant(distance) ||
                !ao_poly_equal(distance, ao_poly_scale(ao_step(left), 2)) || !distance->n)
                continue;
            AO_EACH (store, writers)
                if (store->is_write && store->array == left->array)
                    return true;
        }
    return false;
}

static bool shares_temporary(ao_accesses first, ao_accesses second)
{
    AO_EACH (a, first)
        AO_EACH (b, second)
            if (a->array == b->array && a->array->temporary)
                return true;
    return false;
}

/* Loops share a body only if neither loses by it. */
static bool shares_body(struct ao_scop *scop, const struct ao_tree *a, const struct ao_tree *b)
{
    ao_nodes bodies[] = {ao_instance(scop, a), ao_instance(scop, b)};
    ao_accesses first = ao_accesses_of(scop, bodies[0]), second = ao_accesses_of(scop, bodies[1]);
    if (count_streams(scop, first, second) > MOST_STREAMS ||
        ao_operations_of(scop, bodies[0]).n + ao_operations_of(scop, bodies[1]).n > MOST_OPERATIONS)
        return false;
    /* In one body the copies for their borders would multiply, and the rows are in cache anyway. */
    if (a->depth && ao_has_border(bodies[0]) && ao_has_border(bodies[1]))
        return false;
    enum ao_vector_class classes[] = {ao_loop_class(scop, a), ao_loop_class(scop, b)};
    bool has_vectors = classes[0] == AO_VECTOR || (classes[0] == AO_ORDERED_SUM && ao_is_fused(a));
    if (!has_vectors && classes[1] != AO_VECTOR)
        return true;
    if (classes[0] == AO_SCALAR || classes[1] == AO_SCALAR)
        return shares_temporary(first, second) &&
               ao_arithmetic_weight(scop, bodies[classes[0] == AO_SCALAR]) <= TRIFLING_WEIGHT;
    return !disturbs_stencil(first, second) && !disturbs_stencil(second, first) &&
           !reads_earlier_iterations(scop, first, second, a->depth);
}

static int64_t strip_length(struct ao_scop *scop, const struct ao_tree *fused)
{
    ao_accesses accesses = ao_instance_accesses(scop, fused);
    int64_t bytes = 0, length = LONGEST_STRIP;
    uint64_t seen = 0;
    AO_EACH (access, accesses) {
        bytes += seen >> access->array->index & 1 ? 0 : ao_poly_constant_term(access->size) % 4096;
        seen |= (uint64_t)1 << access->array->index;
    }
    while (length > SHORTEST_STRIP &&
           length * bytes > scop->target->first_cache_bytes / CACHE_SHARE)
        length /= 2;
    return length;
}

/* A copy pays if it makes many reads contiguous, spares many conversions, or lets a heavy loop
   vectorise. */
static bool copy_pays(struct ao_scop *scop, const struct ao_access *read,
                      const struct ao_access *source, ao_poly address, int conversions,
                      bool is_reused)
{
    if (scop->options->unlimited_cost || !read->leaf->depth)
        return false;
    ao_poly step = ao_poly_coefficient(address, read->leaf->depth - 1);
    int64_t size = ao_poly_constant_term(source->size);
    int64_t bytes = ao_poly_is_constant(step) ? llabs(ao_poly_constant_term(step)) : INT64_MAX;
    if (is_reused)
        return bytes > size || conversions;
    const struct ao_node *loop = read->leaf->parent;
    return bytes > NEAR_STEP * size && ao_is_innermost(loop) &&
           ao_arithmetic_weight(scop, loop->children) >= HEAVY_WEIGHT &&
           ao_body_class(scop, loop->children, 0) == AO_VECTOR;
}

/* A load alone costs little, but it can be what keeps GCC from vectorising. Where each vector that
   is loaded would serve one iteration, scalars are nearly as fast. */
static bool is_worth_a_register(struct ao_scop *scop, ao_nodes body, const struct ao_access *access)
{
    if (access->is_write || scop->options->unlimited_cost)
        return true;
    ao_accesses accesses = ao_accesses_of(scop, body);
    AO_EACH (other, accesses)
        if (llabs(ao_poly_constant_term(ao_step(other))) >= scop->target->vector_bytes)
            return false;
    return !scop->target->vectorises_freely && ao_body_class(scop, body, AO_PROMOTED) == AO_VECTOR;
}

/* A loop that reads beside its own element stops short of the row's end. */
static bool reads_neighbours(struct ao_scop *scop, const struct ao_tree *loop)
{
    ao_accesses accesses = ao_instance_accesses(scop, loop);
    AO_EACH (a, accesses)
        AO_EACH (b, accesses) {
            ao_poly distance = ao_poly_sub(a->address, b->address);
            int64_t step = llabs(ao_poly_constant_term(ao_step(a)));
            if (a->array == b->array && step &&
                (!ao_poly_is_constant(distance) || ao_poly_constant_term(distance) >= step))
                return true;
        }
    return false;
}

/* With nothing else to gain, the rows must be likely to be contiguous. A descriptor's usually are,
   but a pitch is passed apart from the width because it may differ. Beside another gain, any chance
   is worth a choice of bounds. */
static bool joins_rows(struct ao_scop *scop, const struct ao_tree *loop, ao_polys gaps,
                       bool is_alone)
{
    ao_poly last = loop->members.at[0].last;
    if (ao_poly_is_constant(last) && ao_poly_constant_term(last) >= LONG_ROW)
        return false;
    if (scop->options->unlimited_cost)
        return true;
    if (gaps.n && reads_neighbours(scop, loop))
        return false;
    AO_EACH (gap, gaps)
        if (is_alone && !ao_is_loaded(scop, gap))
            return false;
    return !is_alone || !is_negligible(scop, ao_guess_iterations(ao_source_loop(loop)),
                                       ao_guess_iterations(scop->root));
}

/* The sums of a tile take half of the vector registers, unless that would make its edges wide. */
static struct ao_factors factors(const struct ao_target *target)
{
    int vectors = target->vector_registers / 2 / TILE_ROWS;
    while (vectors * target->vector_bytes > WIDEST_TILE_LINES * target->line_bytes)
        vectors--;
    return (struct ao_factors){TILE_ROWS, vectors > 1 ? vectors : 1, target->line_bytes};
}

const struct ao_advice ao_cost_advice = {ao_find_reuse, is_small_part, shares_body,
                                         strip_length,  copy_pays,     is_worth_a_register,
                                         joins_rows,    factors};

/* Apart, the loops may have had vectors, and so a branch for every few iterations. */
void ao_unroll_short_bodies(struct ao_scop *scop, const struct ao_plan *plan)
{
    ao_trees loops = ao_tree_loops(scop, plan->root);
    AO_EACH (loop, loops)
        if (scop->target->vectorises_freely && ao_holds_no_loop(loop) && ao_is_fused(loop) &&
            !loop->marks.should_vectorise &&
            ao_operations_of(scop, ao_body(scop, plan, loop)).n <= SHORT_BODY)
            loop->marks.unroll = 2;
}

int64_t ao_steps_in_tile(const struct ao_node *time_loop)
{
    return time_loop->alternates ? STEPS_IN_TILE / 2 : STEPS_IN_TILE;
}
