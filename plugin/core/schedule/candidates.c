/* Proposes orders for the loops around an innermost one, from how its accesses move with them.
   Each is a few moves; the cost model picks among them, and the check of the plan has the last
   word.

   A register tile, for one, takes two loops i and j such that one operand does not move with i and
   another does not move with j. Whether the body multiplies, or takes minima, plays no part:

       for (i0 by bands of rows)
           for (j0 by 2 vectors)
               for (k0 by panels)                    b[k0...][j0...] is packed here
                   for (i1 by 4 rows)
                       for (k)
                           4 rows of 2 vectors       in registers */
#include "schedule/schedule.h"

#include <stdlib.h>

enum {
    WIDE_STRIP = 256,
    NARROW_STRIP = 64,
    FULLY_UNROLLED = 16,
    MOST_LANES = 8,   /* rows or vectors side by side */
    FURTHEST_LOOP = 6 /* from the innermost, of those that may move */
};

struct proposal {
    struct ao_scop *scop;
    struct ao_factors factors;
    const struct ao_tree *loop; /* innermost */
    ao_accesses accesses;
    ao_trees chain;  /* the loops that may move, outermost first */
    int64_t element; /* the bytes of the widest */
    int64_t lanes;   /* of those in a vector; 0 if there are no vectors */
    ao_candidates found;
};

static struct ao_move sink(const struct ao_tree *loop, int64_t strip, enum ao_loop_kind lanes)
{
    return (struct ao_move){.loop = ao_source_loop(loop), .strip = strip, .lanes = lanes};
}

static ao_moves then(struct proposal *p, ao_moves before, struct ao_move move)
{
    ao_moves moves = {0};
    AO_EACH (earlier, before)
        AO_PUSH(&p->scop->pool, moves, earlier);
    AO_PUSH(&p->scop->pool, moves, move);
    return moves;
}

static ao_moves just(struct proposal *p, struct ao_move move)
{
    return then(p, (ao_moves){0}, move);
}

static void propose(struct proposal *p, enum ao_transformation transformation, const char *remark,
                    ao_moves moves)
{
    AO_EACH (move, moves)
        if (!ao_enabled_at(p->scop->options, transformation, move.loop->location))
            return;
    AO_PUSH(&p->scop->pool, p->found, ((struct ao_candidate){transformation, remark, moves}));
}

static bool moves_with(const struct ao_access *access, const struct ao_tree *loop)
{
    return ao_poly_mentions(access->address, loop->depth);
}

/* The cache lines that one iteration of `loop` moves on by, over all accesses. */
static double lines_stepped(const struct proposal *p, const struct ao_tree *loop)
{
    double lines = 0;
    AO_EACH (access, p->accesses) {
        ao_poly step = ao_poly_coefficient(access->address, loop->depth);
        double share = (double)llabs(ao_poly_constant_term(step)) / p->factors.line_bytes;
        /* Of two far steps, the product of more sizes goes further, or the outer subscript. */
        lines += !step                        ? 2
                 : !ao_poly_is_constant(step) ? 1 + 0.1 * step->at[0].degree
                 : share < 1                  ? share
                                              : 1;
        for (int d = 0; access->subscripts && d < access->array->dimensions.n; d++)
            if (ao_poly_mentions(access->subscripts[d], loop->depth))
                lines -= 0.01 * d;
    }
    return lines;
}

static bool has_near_step(const struct proposal *p, const struct ao_tree *loop)
{
    AO_EACH (access, p->accesses) {
        ao_poly step = ao_poly_coefficient(access->address, loop->depth);
        if (ao_poly_is_constant(step) && step->n &&
            2 * llabs(ao_poly_constant_term(step)) <= p->factors.line_bytes)
            return true;
    }
    return false;
}

/* Whether an access that moves with `a` is the same for all iterations of `b`. */
static bool is_reused_across(const struct proposal *p, const struct ao_tree *a,
                             const struct ao_tree *b)
{
    AO_EACH (access, p->accesses)
        if (moves_with(access, a) && !moves_with(access, b))
            return true;
    return false;
}

static bool stores_move_with(const struct proposal *p, const struct ao_tree *loop)
{
    AO_EACH (access, p->accesses)
        if (access->is_write && moves_with(access, loop))
            return true;
    return false;
}

/* The loops in the order of memory: the one with the longest steps outermost. */
static void propose_memory_order(struct proposal *p)
{
    ao_trees left = {0};
    ao_moves moves = {0};
    AO_EACH (loop, p->chain)
        AO_PUSH(&p->scop->pool, left, loop);
    for (int placed = 0; placed < left.n; placed++) {
        int next = placed;
        for (int i = placed; i < left.n; i++)
            next = lines_stepped(p, left.at[i]) > lines_stepped(p, left.at[next]) ? i : next;
        struct ao_tree *loop = left.at[next];
        for (int i = next; i > placed; i--)
            left.at[i] = left.at[i - 1];
        left.at[placed] = loop;
    }
    /* Those that are already in order stay, and the rest sink past them in turn. */
    int kept = 1;
    while (kept < left.n && left.at[kept]->depth > left.at[kept - 1]->depth)
        kept++;
    for (int i = kept; i < left.n; i++)
        moves = then(p, moves, sink(left.at[i], 0, AO_LOOP_PLAIN));
    if (moves.n > 1)
        propose(p, AO_REORDER, "interchanged the loops to follow memory", moves);
}

/* Whether the innermost loop goes down columns, which `outer` takes one after another. */
static bool walks_adjacent_columns(const struct proposal *p, const struct ao_tree *outer)
{
    AO_EACH (access, p->accesses)
        if (moves_with(access, outer) &&
            !ao_poly_equal(ao_poly_coefficient(access->address, outer->depth), access->size))
            return false;
    return p->loop->parent == outer && lines_stepped(p, p->loop) >= 1;
}

/* Each strip keeps its scalars in memory, but jammed rows hand them on in registers. The loops
   beside the innermost share the strip, so they are jammed alike. */
static void propose_jammed_strips(struct proposal *p, const struct ao_tree *outer, int strip)
{
    if (!p->lanes || p->scop->target->spares_code || !walks_adjacent_columns(p, outer))
        return;
    ao_moves moves = just(p, sink(outer, strip, AO_LOOP_PLAIN));
    AO_EACH (sweep, outer->children) {
        if (sweep->statement || !ao_holds_no_loop(sweep))
            continue;
        struct ao_move rows = sink(sweep, p->factors.rows, AO_LOOP_UNROLLED);
        struct ao_move vectors = sink(outer, p->lanes, AO_LOOP_VECTOR);
        rows.sake = vectors.sake = sweep->children.at[sweep->children.n - 1]->statement;
        moves = then(p, then(p, moves, rows), vectors);
    }
    propose(p, AO_REORDER, "strips of the loop at line %d run innermost, on several rows at once",
            moves);
}

static void propose_one_outer(struct proposal *p, const struct ao_tree *outer)
{
    bool is_nearer = has_near_step(p, outer);
    if (is_nearer) {
        propose(p, AO_REORDER, "interchanged the loops to follow memory",
                just(p, sink(outer, 0, AO_LOOP_PLAIN)));
        for (int strip = WIDE_STRIP; strip >= NARROW_STRIP; strip /= 2) {
            propose(p, AO_REORDER, "strips of the loop at line %d run innermost, to follow memory",
                    just(p, sink(outer, strip, AO_LOOP_PLAIN)));
            propose_jammed_strips(p, outer, strip);
        }
    }
    /* Lanes that lie far apart each walk a row of their own. */
    for (int vectors = 1; p->lanes && vectors <= MOST_LANES &&
                          (is_nearer || vectors <= 2 || vectors * p->lanes <= MOST_LANES);
         vectors *= 2)
        propose(p, AO_REORDER, "iterations of the loop at line %d run side by side, in vectors",
                just(p, sink(outer, vectors * p->lanes, AO_LOOP_VECTOR)));
    for (int rows = 2; rows <= MOST_LANES; rows *= 2) {
        struct ao_move jam = sink(outer, rows, AO_LOOP_UNROLLED);
        jam.skew = ao_least_skew(p->scop, p->loop, jam.loop);
        propose(p, AO_REORDER,
                jam.skew ? "skewed the nest, and jammed iterations of the loop at line %d"
                         : "unrolled the loop at line %d, and jammed its iterations",
                just(p, jam));
    }
}

/* For an innermost loop that grows with the one around it, and so may need that one's results. */
static void propose_rectangles(struct proposal *p, const struct ao_tree *outer)
{
    const struct ao_node *inner = ao_source_loop(p->loop);
    if (p->loop->parent != outer || ao_poly_mentions(inner->first, outer->depth) ||
        !ao_poly_equal(ao_poly_coefficient(inner->last, outer->depth), ao_number(p->scop, 1)))
        return;
    struct ao_move move = {AO_MOVE_SINK_RECTANGLE, ao_source_loop(outer), .stop = inner};
    for (int count = 2; count <= MOST_LANES; count *= 2) {
        move.strip = count;
        move.lanes = AO_LOOP_UNROLLED;
        propose(p, AO_REORDER, "jammed iterations of the loop at line %d, but for their last terms",
                just(p, move));
        move.strip = count * p->lanes;
        move.lanes = AO_LOOP_VECTOR;
        if (p->lanes && has_near_step(p, outer))
            propose(p, AO_REORDER,
                    "iterations of the loop at line %d run in vectors, but for their last terms",
                    just(p, move));
    }
}

static void propose_triangle(struct proposal *p, enum ao_loop_kind lanes, int64_t strip,
                             int64_t across, int64_t width)
{
    struct ao_move move = sink(p->loop->parent->parent, strip, lanes);
    move.kind = AO_MOVE_TILE_TRIANGLES;
    move.across = across;
    move.width = width;
    propose(p, AO_TILE, "the nest runs in register tiles, clear of its diagonal", just(p, move));
}

/* The diagonal block runs as written, so a narrow strip may do better than a full tile. */
static void propose_triangles(struct proposal *p)
{
    int64_t rows = p->factors.rows;
    if (p->chain.n < 3 || !ao_is_triangle_of_sums(p->loop))
        return;
    for (int64_t vectors = p->factors.vectors; p->lanes && vectors; vectors /= 2)
        propose_triangle(p, AO_LOOP_VECTOR, vectors * p->lanes, vectors > 1 ? rows : 2 * rows,
                         p->lanes);
    if (p->lanes && p->factors.vectors * p->lanes != rows)
        propose_triangle(p, AO_LOOP_UNROLLED, rows, p->factors.vectors * p->lanes, p->lanes);
    propose_triangle(p, AO_LOOP_UNROLLED, 2, rows, 0);
}

static void propose_blocks(struct proposal *p, const struct ao_tree *outer)
{
    if (!has_near_step(p, outer) || !has_near_step(p, p->loop))
        return;
    for (int64_t side = p->factors.line_bytes / p->element; side > 1 && side <= NARROW_STRIP / 2;
         side *= 2) {
        ao_moves moves = just(p, sink(outer, side, AO_LOOP_PLAIN));
        propose(p, AO_TILE, "the nest walks memory both ways, and runs in blocks",
                then(p, moves, sink(p->loop, side, AO_LOOP_PLAIN)));
    }
}

/* Rows of one or two outer loops, jammed into the vectors of the innermost. */
static void propose_jammed_vectors(struct proposal *p, const struct ao_tree *outer)
{
    struct ao_move vectors = sink(p->loop, p->lanes, AO_LOOP_VECTOR);
    if (!is_reused_across(p, p->loop, outer))
        return;
    ao_moves one = just(p, sink(outer, p->factors.rows, AO_LOOP_UNROLLED));
    propose(p, AO_REORDER, "jammed iterations of the loop at line %d into vectors",
            then(p, one, vectors));
    AO_EACH (other, p->chain) {
        if (other == outer || other == p->loop || !is_reused_across(p, p->loop, other) ||
            stores_move_with(p, outer) || !stores_move_with(p, other))
            continue;
        ao_moves two = just(p, sink(other, p->factors.vectors, AO_LOOP_UNROLLED));
        propose(p, AO_TILE, "the nest runs in register tiles",
                then(p, then(p, two, one.at[0]), vectors));
    }
}

static void propose_cache_tiles(struct proposal *p, ao_moves order, const struct ao_tree *rows,
                                const struct ao_tree *columns, const struct ao_tree *terms)
{
    int64_t width = p->factors.vectors * p->lanes;
    /* The panel takes all of the scratch memory, or leaves half to expanded scalars. */
    for (int parts = 1; parts <= 4; parts *= 2) {
        int64_t depth = p->scop->scratch_bytes / parts / (width * p->element);
        int64_t band = depth / p->factors.rows * p->factors.rows;
        if (band < 2 * p->factors.rows)
            continue;
        struct ao_move panels = sink(terms, depth, AO_LOOP_PLAIN);
        panels.packs = true;
        ao_moves moves = then(p, order, sink(rows, band, AO_LOOP_PLAIN));
        moves = then(p, then(p, moves, sink(columns, width, AO_LOOP_PLAIN)), panels);
        moves = then(p, moves, sink(rows, p->factors.rows, AO_LOOP_UNROLLED));
        propose(p, AO_TILE, "the nest runs in register tiles, on a packed panel",
                then(p, moves, sink(columns, 0, AO_LOOP_VECTOR)));
    }
}

static void propose_register_tiles(struct proposal *p, const struct ao_tree *rows,
                                   const struct ao_tree *columns)
{
    const struct ao_tree *terms = NULL;
    AO_EACH (loop, p->chain)
        terms = loop == rows || loop == columns ? terms : loop;
    if (!terms || stores_move_with(p, terms) || !is_reused_across(p, columns, rows) ||
        !is_reused_across(p, rows, columns))
        return;
    ao_moves order = {0};
    if (terms != p->loop)
        order = then(p, order, sink(terms, 0, AO_LOOP_PLAIN));
    ao_moves moves = then(p, order, sink(rows, p->factors.rows, AO_LOOP_UNROLLED));
    propose(p, AO_TILE, "the nest runs in register tiles",
            then(p, moves, sink(columns, p->factors.vectors * p->lanes, AO_LOOP_VECTOR)));
    propose_cache_tiles(p, order, rows, columns, terms);
    if (columns->depth < rows->depth) {
        struct ao_move inward = sink(columns, 0, AO_LOOP_PLAIN);
        inward.stop = ao_source_loop(rows);
        propose_cache_tiles(p, then(p, order, inward), rows, columns, terms);
    }
}

/* As in w[i][j] = f(w[i][k], ...): only j = k can change what the other iterations read. */
static void propose_splits(struct proposal *p)
{
    int depth = p->loop->depth;
    AO_EACH (store, p->accesses)
        AO_EACH (load, p->accesses) {
            if (!store->is_write || load->array != store->array || moves_with(load, p->loop))
                continue;
            ao_poly start = ao_poly_substitute(store->address, depth, ao_number(p->scop, 0));
            ao_poly point =
                ao_poly_exact_quotient(ao_poly_sub(load->address, start), ao_step(store));
            if (!ao_is_affine(p->scop, point))
                continue;
            struct ao_move split = {AO_MOVE_SPLIT, ao_source_loop(p->loop), .point = point};
            propose(p, AO_REORDER, "split the loop around the one iteration that others depend on",
                    then(p, just(p, split), sink(p->loop, 2 * p->lanes, AO_LOOP_VECTOR)));
            return;
        }
}

static bool is_as_written(struct ao_scop *scop, const struct ao_tree *loop)
{
    ao_trees leaves = ao_tree_leaves(scop, loop);
    AO_EACH (leaf, leaves)
        for (int d = 0; d <= leaf->statement->loop->depth; d++)
            if (ao_poly_as_symbol(leaf->counters[d]) != d || leaf->conditions.n)
                return false;
    return loop->depth >= 0;
}

static bool is_short(struct ao_scop *scop, const struct ao_tree *loop)
{
    ao_poly extent = ao_extent(scop, ao_source_loop(loop));
    return ao_poly_is_constant(extent) && ao_poly_constant_term(extent) <= FULLY_UNROLLED;
}

ao_candidates ao_propose_orders(struct ao_scop *scop, const struct ao_advice *advice,
                                const struct ao_tree *loop)
{
    struct proposal p = {scop, advice->factors(scop->target), loop,
                         ao_instance_accesses(scop, loop), .element = 1};
    for (int d = 0; d <= loop->depth; d++)
        if (loop->depth - d < FURTHEST_LOOP &&
            (p.chain.n || is_as_written(scop, ao_tree_ancestor(loop, d))))
            AO_PUSH(&scop->pool, p.chain, ao_tree_ancestor(loop, d));
    AO_EACH (access, p.accesses)
        if (ao_poly_constant_term(access->size) > p.element)
            p.element = ao_poly_constant_term(access->size);
    if (!p.chain.n || !p.accesses.n || ao_has_border(ao_instance(scop, loop)))
        return p.found;
    p.lanes =
        2 * p.element <= scop->target->vector_bytes ? scop->target->vector_bytes / p.element : 0;
    propose_memory_order(&p);
    AO_EACH (outer, p.chain) {
        if (outer != loop) {
            propose_one_outer(&p, outer);
            propose_rectangles(&p, outer);
            propose_blocks(&p, outer);
        }
        if (outer != loop && p.lanes && has_near_step(&p, loop))
            propose_jammed_vectors(&p, outer);
        AO_EACH (other, p.chain)
            if (other != outer && p.lanes)
                propose_register_tiles(&p, outer, other);
    }
    propose_triangles(&p);
    if (p.lanes && has_near_step(&p, loop)) {
        propose_splits(&p);
        /* GCC unrolls a short loop in full, and may then fold it away. */
        if (!is_short(scop, loop))
            propose(&p, AO_REORDER,
                    "iterations of the loop at line %d run side by side, in vectors",
                    just(&p, sink(loop, p.lanes, AO_LOOP_VECTOR)));
    }
    return p.found;
}

/* A factor counts vectors if its loop ends in their lanes, and a strip that is cut again holds as
   many of the smaller ones. */
struct ao_candidate ao_force_factors(struct ao_scop *scop, struct ao_candidate candidate,
                                     const struct ao_tree *loop)
{
    ao_accesses accesses = ao_instance_accesses(scop, loop);
    int64_t element = 1, factor = (int64_t)scop->options->tile_size;
    AO_EACH (access, accesses)
        if (ao_poly_constant_term(access->size) > element)
            element = ao_poly_constant_term(access->size);
    ao_moves moves = {0};
    AO_EACH (move, candidate.moves) {
        int64_t strip = 1;
        /* Of moves for several statements, those for one tell how its strips are cut again. */
        const struct ao_statement *next =
            move.sake ? move.sake : candidate.moves.at[candidate.moves.n - 1].sake;
        for (int i = move_at; i < candidate.moves.n; i++) {
            const struct ao_move *later = &candidate.moves.at[i];
            if (later->loop == move.loop && (!later->sake || later->sake == next))
                strip *=
                    (later->strip ? factor : 1) *
                    (later->lanes == AO_LOOP_VECTOR ? scop->target->vector_bytes / element : 1);
        }
        move.strip = move.strip ? strip : 0;
        if (move.across)
            move.across = factor * (move.width && move.lanes != AO_LOOP_VECTOR ? move.width : 1);
        AO_PUSH(&scop->pool, moves, move);
    }
    candidate.moves = moves;
    return candidate;
}
