/* Estimates the cycles of a plan: those of its bodies, as often as they run, beside those that its
   data takes to come from the caches. Only the ratio of two estimates means anything. */
#include "cost/parts.h"

#include <math.h>

enum {
    LOOP_ENTRY = 3,
    /* A processor overlaps the chains of a loop this short with those of its next run. */
    OVERLAPPED_ITERATIONS = 32,
    PREDICTED_ITERATIONS = 32,
    MISPREDICTION = 12,
    PARTIAL_TILE = 20, /* cycles to find the lanes of a tile at an edge */
    KERNEL_ENTRY = 20, /* and to find the run of full tiles */
    MASKED_TIMES = 3,  /* of a lane alone, for a vector under a mask */
    /* GCC knows nothing of the last cache: its size, and what a miss adds, in the second's. */
    LAST_CACHE_TIMES = 16,
    MEMORY_TIMES = 2,
    /* -march=native gives the size of Intel's third cache as that of the second. */
    LARGEST_SECOND_CACHE = 1 << 20,
    PAST_CACHES = 3, /* times a typical size */
    ALLOCATION = 80,
    INSTRUCTION_BYTES = 4,
    LOOP_BYTES = 24
};

/* Of the cycles that compute and those that wait for memory, this much of the fewer shows too. */
#define UNHIDDEN 0.25
/* Of a cache, this much holds what a loop comes back to. */
#define USABLE 0.75
/* A ratio that the estimate cannot resolve. */
#define NEARLY_EQUAL 1.1

enum cache {
    FIRST_CACHE,
    SECOND_CACHE,
    LAST_CACHE
};

struct costed_loop {
    const struct ao_tree *loop;
    AO_LIST(struct costed_loop *) inner;
    struct ao_body_cost body; /* of the leaves, or the lanes, right in it */
    ao_polys extents;         /* of its members */
    int first_stream, end_stream;
    int cuts;
    int buffers;        /* that each iteration allocates */
    double share;       /* of the inner loops' cycles in the loop around it, when last computed */
    bool continues_sum; /* from where its run in the last iteration of the loop around it ended */
};

struct ao_estimate {
    struct ao_scop *scop;
    struct costed_loop *root;
    ao_streams streams;
    double *trips;     /* see ao_footprint */
    double *computing; /* for each nest */
    double code_bytes;
};

/* Of the pieces of an access with a clamped index, one runs in each iteration. */
static bool is_further_piece(ao_nodes body, const struct ao_node *leaf)
{
    const struct ao_node *last = body.n ? body.at[body.n - 1] : NULL;
    return last && leaf->is_border_piece && last->is_border_piece &&
           last->operations.at[0]->insn == leaf->operations.at[0]->insn &&
           last->operations.at[0]->result == leaf->operations.at[0]->result;
}

static bool is_beside_corner(const struct ao_tree *loop)
{
    const struct ao_tree *last =
        loop->parent ? loop->parent->children.at[loop->parent->children.n - 1] : NULL;
    return last && last->children.n && last->children.at[0]->corner;
}

/* Of a loop that is split around one iteration, how many sides cut this piece off. */
static int count_cuts(const struct ao_tree *loop)
{
    const struct ao_tree *leaf = loop;
    int cuts = 0;
    for (const struct ao_tree *around = loop; around; around = around->parent)
        if (around->is_piece)
            return 0;
    while (leaf->children.n)
        leaf = leaf->children.at[0];
    AO_EACH (condition, leaf->conditions)
        cuts += leaf->statement && !leaf->hidden && ao_poly_mentions(condition, loop->depth) &&
                ao_source_loop(loop) == leaf->statement->loop;
    return is_beside_corner(loop) ? 0 : cuts;
}

static bool continues_sum(struct ao_scop *scop, const struct ao_tree *loop)
{
    if (loop->depth < 1 || loop->parent->children.n > 1)
        return false;
    ao_trees leaves = ao_tree_leaves(scop, loop);
    AO_EACH (leaf, leaves)
        AO_EACH (variable, leaf->statement->writes)
            if (ao_has_item(leaf->statement->reads, variable) &&
                scop->private_depths[variable] <= ao_source_loop(loop->parent)->depth)
                return true;
    return false;
}

/* The buffers that `plan` keeps, and that the source allocates right in `loop`. */
static int count_buffers(const struct ao_scop *scop, const struct ao_plan *plan,
                         const struct ao_tree *loop)
{
    int count = 0;
    AO_EACH (buffer, scop->buffers)
        count += (!plan->allocations || !plan->allocations[buffer_at].is_removed) &&
                 (buffer->loop ? buffer->loop : scop->root) == ao_source_loop(loop);
    return count;
}

static struct costed_loop *cost_loop(struct ao_estimate *estimate, const struct ao_plan *plan,
                                     const struct ao_tree *loop, enum ao_viewpoint viewpoint,
                                     ao_accesses *accesses)
{
    struct ao_scop *scop = estimate->scop;
    struct costed_loop *costed = AO_NEW(&scop->pool, struct costed_loop, 1);
    bool has_lanes = loop->kind == AO_LOOP_PLAIN && loop->parent && ao_innermost_lanes(loop);
    ao_nodes body = has_lanes ? ao_body(scop, plan, loop) : (ao_nodes){0};
    *costed = (struct costed_loop){loop, .first_stream = accesses->n, .cuts = count_cuts(loop)};
    costed->continues_sum = continues_sum(scop, loop);
    if (viewpoint == AO_AS_WRITTEN || !loop->parent)
        costed->buffers = count_buffers(scop, plan, loop);
    AO_EACH (member, loop->members)
        AO_PUSH(&scop->pool, costed->extents, ao_extent(scop, member.loop));
    AO_EACH (child, loop->children) {
        if (!child->statement) {
            AO_PUSH(&scop->pool, costed->inner,
                    cost_loop(estimate, plan, child, viewpoint, accesses));
            continue;
        }
        ao_nodes leaves = ao_body(scop, plan, child);
        ao_accesses own = ao_accesses_of(scop, leaves);
        AO_EACH (access, own)
            AO_PUSH(&scop->pool, *accesses, access);
        AO_EACH (leaf, leaves)
            if (!is_further_piece(body, leaf))
                AO_PUSH(&scop->pool, body, leaf);
    }
    costed->end_stream = accesses->n;
    costed->body.factor = costed->body.steps = 1;
    if (body.n && loop->parent && loop->kind == AO_LOOP_PLAIN)
        costed->body = ao_cost_of_body(scop, loop, body, viewpoint);
    estimate->code_bytes += LOOP_BYTES + INSTRUCTION_BYTES * costed->body.instructions;
    return costed;
}

const struct ao_estimate *ao_estimate_plan(struct ao_scop *scop, const struct ao_plan *plan,
                                           enum ao_viewpoint viewpoint)
{
    struct ao_estimate *estimate = AO_NEW(&scop->pool, struct ao_estimate, 1);
    ao_accesses accesses = {0};
    estimate->scop = scop;
    estimate->root = cost_loop(estimate, plan, plan->root, viewpoint, &accesses);
    estimate->streams = ao_streams_of(scop, accesses);
    estimate->trips = AO_NEW(&scop->pool, double, accesses.n *AO_N_COUNTERS);
    estimate->computing = AO_NEW(&scop->pool, double, estimate->root->inner.n + 1);
    return estimate;
}

static bool is_triangular(const struct ao_scop *scop, const struct ao_node *loop)
{
    return (ao_kinds(scop, loop->first) | ao_kinds(scop, loop->last)) & AO_SYMBOL_COUNTER;
}

double ao_source_trips(const struct ao_scop *scop, const struct ao_node *loop, ao_poly extent,
                       struct ao_sizes sizes)
{
    double trips = ao_poly_is_constant(extent)           ? (double)ao_poly_constant_term(extent)
                   : ao_poly_equal(extent, sizes.extent) ? sizes.extent_size
                   : extent                              ? pow(sizes.usual, extent->at[0].degree)
                                                         : sizes.usual;
    for (int i = 0; i < sizes.floors.n; i += 2)
        if (ao_poly_equal(extent, sizes.floors.at[i]))
            trips = fmax(trips, (double)ao_poly_constant_term(sizes.floors.at[i + 1]));
    int64_t most = loop->loop == AO_NONE ? -1 : scop->fn->loops[loop->loop].most_iterations;
    if (most > 0 && !loop->was_flat)
        trips = fmin(trips, (double)most);
    return fmax(1, loop->most_trips ? fmin(trips, (double)loop->most_trips) : trips);
}

static double all_trips(const struct ao_scop *scop, const struct costed_loop *costed,
                        struct ao_sizes sizes)
{
    double trips = 1;
    AO_EACH (member, costed->loop->members) {
        double own = ao_source_trips(scop, member.loop, costed->extents.at[member_at], sizes);
        trips = fmax(trips, is_triangular(scop, member.loop) ? (own + 1) / 2 : own);
    }
    if (costed->loop->corner)
        return fmin(trips, (double)costed->loop->corner / 2);
    return costed->cuts > 1 ? 1 : ceil(trips / (1 + costed->cuts));
}

static double trips_of(const struct ao_scop *scop, const struct costed_loop *costed,
                       struct ao_sizes sizes)
{
    const struct ao_tree *loop = costed->loop;
    double all = loop->parent ? all_trips(scop, costed, sizes) : 1;
    return ceil(all / (double)loop->tile) /
           (loop->size ? ceil(all / (double)(loop->tile * loop->size)) : 1);
}

/* Whether the bounds of one of the loop's lanes move with the loop or with another lane. */
static bool has_diagonal(const struct costed_loop *costed)
{
    for (const struct costed_loop *a = costed; a; a = a->inner.n ? a->inner.at[0] : NULL)
        for (const struct costed_loop *b = costed; b; b = b->inner.n ? b->inner.at[0] : NULL)
            if (ao_poly_mentions(ao_source_loop(a->loop)->last, ao_source_loop(b->loop)->depth))
                return true;
    return false;
}

/* The tiles along some of their sides. */
struct sides {
    double full_share; /* of the tiles */
    double mean, full; /* lanes in one, or masked vectors */
};

static struct sides measure_sides(const struct ao_scop *scop, const struct costed_loop *costed,
                                  struct ao_sizes sizes, enum ao_loop_kind kind)
{
    struct sides sides = {1, 1, 1};
    double longest = 1, together = kind == AO_LOOP_VECTOR ? fmax(1, costed->body.masked) : 1;
    for (const struct costed_loop *lane = costed; lane->inner.n; lane = lane->inner.at[0])
        longest = fmax(longest, (double)lane->inner.at[0]->loop->size);
    for (const struct costed_loop *lane = costed; lane->inner.n;) {
        lane = lane->inner.at[0];
        if (lane->loop->kind != kind)
            continue;
        double all = all_trips(scop, lane, sizes), size = (double)lane->loop->size;
        bool meets_diagonal = is_triangular(scop, ao_source_loop(lane->loop)) ||
                              is_triangular(scop, ao_source_loop(costed->loop));
        /* A diagonal between two loops of lanes cuts tiles along their longer side. */
        double cut = is_triangular(scop, ao_source_loop(lane->loop)) ? longest / size : 1;
        sides.full_share *=
            fmax(0, floor(all / size) - (meets_diagonal ? cut / 2 : 0)) / ceil(all / size);
        sides.mean *= ceil(all / together) / ceil(all / size);
        sides.full *= size / together;
    }
    return sides;
}

/* One iteration of a loop over lanes, in the three forms of codegen/kernel.c. */
static double tile_cycles(const struct ao_scop *scop, const struct costed_loop *costed,
                          struct ao_sizes sizes, double full_cycles)
{
    const struct ao_body_cost *body = &costed->body;
    struct sides rows = measure_sides(scop, costed, sizes, AO_LOOP_UNROLLED);
    struct sides columns = measure_sides(scop, costed, sizes, AO_LOOP_VECTOR);
    double alone = fmax(body->alone, 1), each = alone * (body->masked ? MASKED_TIMES : 1);
    double share = rows.full_share * columns.full_share, cycles = share * full_cycles;
    double lanes = share * rows.full * columns.full;
    if (body->vectors && !has_diagonal(costed)) {
        cycles += columns.full_share *
                  ((1 - rows.full_share) * LOOP_ENTRY +
                   (rows.mean - rows.full_share * rows.full) * (body->vectors * alone + 1));
        share = columns.full_share;
        lanes = share * rows.mean * columns.full;
    }
    return cycles + (1 - share) * PARTIAL_TILE + (rows.mean * columns.mean - lanes) * each;
}

/* The loops around a collapsed one hand it their iterations. A sum that goes on from one run to
   the next does so for `runs` of them. */
static double compute_cycles(const struct ao_estimate *estimate, const struct costed_loop *costed,
                             struct ao_sizes sizes, double handed, double runs)
{
    const struct ao_tree *loop = costed->loop;
    const struct ao_body_cost *body = &costed->body;
    double own = trips_of(estimate->scop, costed, sizes), inner = 0;
    bool hands_on = loop->collapsed_last && costed->inner.n;
    for (int i = costed->first_stream; i < costed->end_stream; i++)
        estimate->trips[i * AO_N_COUNTERS + loop->depth] = own;
    own *= handed;
    double chained = own * (costed->continues_sum && handed == 1 ? runs : 1);
    AO_EACH (child, costed->inner)
        inner += child->share = compute_cycles(estimate, child, sizes, hands_on ? own : 1, chained);
    AO_EACH (child, costed->inner)
        child->share /= fmax(inner, 1);
    if (hands_on || loop->kind != AO_LOOP_PLAIN)
        return inner;
    double each = fmax(body->throughput, body->chain * chained / (chained + OVERLAPPED_ITERATIONS));
    if (ao_innermost_lanes(loop)) {
        /* Iterations that are too few to run at once do so as at an edge. */
        double odd = loop->size ? 0 : fmin(1, (body->steps - 1) / 2.0 / own);
        double at_edge = PARTIAL_TILE + (double)ao_innermost_lanes(loop)->size * body->alone;
        each = tile_cycles(estimate->scop, costed, sizes, each + odd * (at_edge - each));
    }
    /* The ends of ragged loops are peeled, and take a whole vector's iterations with them. */
    double left_over = fmin(own, ao_is_ragged(loop) && body->factor > 1 ? body->factor + 1
                                                                        : (body->factor - 1) / 2.0);
    double entry = (ao_innermost_lanes(loop) ? KERNEL_ENTRY : LOOP_ENTRY) + body->entry;
    return entry + (own > PREDICTED_ITERATIONS ? MISPREDICTION : 0) +
           own * (each + inner + ALLOCATION * costed->buffers) +
           left_over * fmax(0, body->alone - each);
}

/* How much of what one iteration touches has left the cache by the next. It is no cliff, or two
   plans would differ most by which side of it they fall on. */
static double share_evicted(const struct ao_estimate *estimate, const struct costed_loop *costed,
                            enum cache cache)
{
    const struct ao_target *target = estimate->scop->target;
    double bytes = cache == FIRST_CACHE ? target->first_cache_bytes
                                        : fmin(target->second_cache_bytes, LARGEST_SECOND_CACHE);
    bytes *= cache == LAST_CACHE ? LAST_CACHE_TIMES : 1;
    struct ao_traffic one =
        ao_footprint(estimate->scop, estimate->streams, costed->first_stream, costed->end_stream,
                     costed->loop->depth + 1, estimate->trips);
    return fmax(0, fmin(1, one.lines * target->line_bytes / bytes - USABLE));
}

/* Once the lines of one iteration stay in a cache, each line is fetched only once. */
static double miss_cycles(const struct ao_estimate *estimate, const struct costed_loop *costed,
                          struct ao_sizes sizes, enum cache cache)
{
    double evicted = costed->inner.n ? share_evicted(estimate, costed, cache) : 0, cycles = 0;
    for (int i = 0; evicted > 0 && i < costed->inner.n; i++)
        cycles += miss_cycles(estimate, costed->inner.at[i], sizes, cache);
    cycles *= evicted * trips_of(estimate->scop, costed, sizes);
    if (evicted >= 1)
        return cycles;
    struct ao_traffic all = ao_footprint(estimate->scop, estimate->streams, costed->first_stream,
                                         costed->end_stream, costed->loop->depth, estimate->trips);
    double once = cache == FIRST_CACHE ? all.first_misses : all.second_misses;
    return cycles + (1 - evicted) * once * (cache == LAST_CACHE ? MEMORY_TIMES : 1);
}

static double overlapped(double computing, double waiting)
{
    return fmax(computing, waiting) + UNHIDDEN * fmin(computing, waiting);
}

/* Inner loops that fusion has put side by side still take turns, and each waits for the lines that
   it is the first to touch. */
static double nest_cycles(const struct ao_estimate *estimate, const struct costed_loop *nest,
                          double computing, double waiting)
{
    if (!ao_is_fused(nest->loop) || nest->inner.n < 2 || nest->loop->tile > 1 || waiting <= 0)
        return overlapped(computing, waiting);
    double cycles = 0, fetched = 0;
    double all = ao_footprint(estimate->scop, estimate->streams, nest->first_stream,
                              nest->end_stream, 0, estimate->trips)
                     .lines;
    AO_EACH (child, nest->inner) {
        double lines = child_at + 1 == nest->inner.n
                           ? all
                           : ao_footprint(estimate->scop, estimate->streams, nest->first_stream,
                                          child->end_stream, 0, estimate->trips)
                                 .lines;
        cycles += overlapped(computing * child->share, waiting * (lines - fetched) / all);
        fetched = lines;
    }
    return cycles;
}

/* What fits a cache as a whole is still there from the last call. One nest's arithmetic hides none
   of another's waiting. */
double ao_cycles(const struct ao_estimate *estimate, struct ao_sizes sizes)
{
    const struct costed_loop *root = estimate->root;
    double cycles = ALLOCATION * root->buffers, evicted[LAST_CACHE + 1];
    AO_EACH (nest, root->inner)
        estimate->computing[nest_at] = compute_cycles(estimate, nest, sizes, 1, 1);
    for (enum cache cache = FIRST_CACHE; cache <= LAST_CACHE; cache++)
        evicted[cache] = share_evicted(estimate, root, cache);
    AO_EACH (nest, root->inner) {
        double computing = estimate->computing[nest_at], waiting = 0;
        for (enum cache cache = FIRST_CACHE; cache <= LAST_CACHE && evicted[cache] > 0; cache++)
            waiting += evicted[cache] * miss_cycles(estimate, nest, sizes, cache);
        cycles += nest_cycles(estimate, nest, computing, waiting);
    }
    return cycles;
}

double ao_cycles_in_and_past_caches(const struct ao_estimate *estimate, struct ao_sizes sizes)
{
    double within = ao_cycles(estimate, sizes);
    sizes.usual *= PAST_CACHES;
    return sqrt(within * ao_cycles(estimate, sizes));
}

bool ao_is_clearly_less(double cycles, double other)
{
    return NEARLY_EQUAL * cycles <= other;
}

bool ao_is_as_good(double cycles, double least, double before)
{
    return cycles < NEARLY_EQUAL * least && (before - cycles) * NEARLY_EQUAL > before - least;
}

double ao_code_bytes(const struct ao_estimate *estimate)
{
    return estimate->code_bytes;
}

/* Not multiples of any tile, so that edges count. */
struct ao_sizes ao_typical_sizes(struct ao_scop *scop, const struct ao_tree *root)
{
    static const double by_depth[] = {1, 60001, 1001, 501, 101};
    ao_trees leaves = ao_tree_leaves(scop, root);
    int deepest = 0;
    AO_EACH (leaf, leaves) {
        int depth = 0;
        for (const struct ao_node *loop = leaf->statement->loop; loop->parent; loop = loop->parent)
            depth += !ao_poly_is_constant(ao_extent(scop, loop));
        deepest = depth > deepest ? depth : deepest;
    }
    return (struct ao_sizes){.usual = by_depth[deepest < 4 ? deepest : 4]};
}

struct ao_sizes ao_sizes_past_caches(struct ao_scop *scop, const struct ao_tree *root)
{
    struct ao_sizes sizes = ao_typical_sizes(scop, root);
    sizes.usual *= PAST_CACHES;
    return sizes;
}

struct ao_sizes ao_sizes_for(struct ao_scop *scop, ao_outcomes outcomes, const struct ao_tree *root)
{
    AO_EACH (outcome, outcomes)
        if (outcome.time_loop)
            return ao_sizes_past_caches(scop, root);
    return ao_typical_sizes(scop, root);
}
