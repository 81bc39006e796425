/* Register tiles for triangles of dot products, as in LU and Cholesky factors and in solves. Each
   result needs those just before it, so only what lies clear of the diagonal can run side by side:

       for (j)                                for (j0 by strips) {
           for (i = j + 1; i < n; i++) {          for (j in the strip)        the diagonal block
               s = a[i][j];                           for (i up to the strip's end)
               for (k = 0; k < j; k++)   =>               as written;
                   s -= a[i][k] * a[k][j];        for (i0 by rows, from there on) {
               a[i][j] = s / a[j][j];                 s[i][j] = a[i][j];
           }                                          for (k = 0; k < j0; k++)
                                                          a tile of s, in registers;
                                                      for (j in the strip)    the corner
                                                          the last terms, and the division;
                                                  }
                                              }

   A loop over i that ends at j has its tiles before the diagonal block. Nothing here asks whether
   the order is legal. */
#include "schedule/schedule.h"

#include <string.h>

/* Where the tiles of a loop run, as seen from the diagonal block. */
enum side {
    NOWHERE,
    BEFORE,
    AFTER
};

struct blocking {
    struct ao_scop *scop;
    struct ao_move move;
    const struct ao_tree *outer;
    struct ao_tree *strips;
    ao_poly *counters; /* with the outer loop at the start of a strip */
};

/* A loop of the source, of which `size` iterations from `start` on run side by side. */
struct lanes {
    const struct ao_tree *loop;
    ao_poly start;
    int64_t size;
};

static bool follows(ao_poly bound, const struct ao_tree *loop)
{
    ao_poly slope = ao_poly_coefficient(bound, loop->depth);
    return ao_poly_is_constant(slope) && ao_poly_constant_term(slope) == 1;
}

/* The one loop in `middle`, if it starts at a fixed place and grows with at most one of the two
   loops around it. */
static const struct ao_tree *terms_of(const struct ao_tree *middle)
{
    const struct ao_tree *terms = NULL;
    AO_EACH (child, middle->children) {
        if (!child->statement && (terms || !ao_holds_no_loop(child)))
            return NULL;
        terms = child->statement ? terms : child;
    }
    int slopes = 0;
    for (const struct ao_tree *loop = middle; terms && loop != middle->parent->parent;
         loop = loop->parent) {
        const struct ao_node *source = ao_source_loop(terms);
        if (ao_poly_mentions(source->first, loop->depth) ||
            (ao_poly_mentions(source->last, loop->depth) &&
             (!follows(source->last, loop) || slopes++)))
            return NULL;
    }
    return terms;
}

static enum side side_of(const struct ao_tree *middle)
{
    if (middle->statement || !terms_of(middle))
        return NOWHERE;
    const struct ao_node *source = ao_source_loop(middle);
    int outer = middle->parent->depth;
    if (!ao_poly_mentions(source->first, outer) && follows(source->last, middle->parent))
        return BEFORE;
    return !ao_poly_mentions(source->last, outer) && (!ao_poly_mentions(source->first, outer) ||
                                                      follows(source->first, middle->parent))
               ? AFTER
               : NOWHERE;
}

bool ao_is_triangle_of_sums(const struct ao_tree *terms)
{
    ao_poly last = ao_source_loop(terms)->last;
    return terms->depth >= 2 && side_of(terms->parent) != NOWHERE &&
           (follows(last, terms->parent) || follows(last, terms->parent->parent));
}

static ao_poly *copy_counters(const struct blocking *b)
{
    return memcpy(AO_NEW(&b->scop->pool, ao_poly, AO_N_COUNTERS), b->counters,
                  AO_N_COUNTERS * sizeof *b->counters);
}

/* Has the leaves in `tree` run only up to `last`, in the counter of the source's loop at `depth`,
   or only past it. */
static void cut(struct ao_scop *scop, const struct ao_tree *tree, int depth, ao_poly last,
                bool is_past)
{
    ao_trees leaves = ao_tree_leaves(scop, tree);
    AO_EACH (leaf, leaves) {
        ao_poly left = ao_poly_sub(last, leaf->counters[depth]);
        AO_PUSH(&scop->pool, leaf->conditions, is_past ? ao_negation(left) : left);
    }
}

/* The last iteration of `middle` before it meets the diagonal block, or its last in that block.
   NULL if it has no part in the block. */
static ao_poly border_of(const struct blocking *b, const struct ao_tree *middle)
{
    const struct ao_node *source = ao_source_loop(middle);
    if (side_of(middle) == BEFORE)
        return ao_poly_compose(
            ao_poly_offset(source->last, -(ao_poly_constant_term(source->last) >= 0)), b->counters,
            middle->depth);
    if (!ao_poly_mentions(source->first, b->outer->depth))
        return NULL;
    return ao_poly_offset(ao_poly_compose(source->first, b->counters, middle->depth),
                          b->move.strip - 1);
}

static struct ao_tree *append_lanes(struct ao_scop *scop, struct ao_tree *parent,
                                    struct lanes lanes, enum ao_loop_kind kind, ao_poly *counters)
{
    struct ao_tree *loop = ao_append_loop(scop, parent, lanes.loop, counters);
    loop->size = lanes.size;
    loop->kind = kind;
    counters[lanes.loop->depth] = ao_poly_add(lanes.start, ao_symbol_poly(scop, loop->depth));
    return loop;
}

static struct ao_tree *append_terms(struct ao_scop *scop, struct ao_tree *parent,
                                    const struct ao_tree *terms, ao_poly *counters)
{
    struct ao_tree *loop = ao_append_loop(scop, parent, terms, counters);
    counters[terms->depth] = ao_symbol_poly(scop, loop->depth);
    return loop;
}

/* Appends the children of `model` from `first` up to `end`. */
static void append_range(struct ao_scop *scop, struct ao_tree *parent, const struct ao_tree *model,
                         int first, int end, ao_poly *counters)
{
    for (int i = first; i < end; i++)
        ao_append_copy(scop, parent, model->children.at[i], counters);
}

static bool is_contiguous(struct ao_scop *scop, const struct ao_tree *terms, struct lanes lanes)
{
    ao_accesses accesses = ao_instance_accesses(scop, terms);
    AO_EACH (access, accesses) {
        ao_poly step = ao_poly_coefficient(access->address, lanes.loop->depth);
        if (!ao_poly_is_zero(step) && !ao_poly_equal(step, access->size))
            return false;
    }
    return true;
}

/* Which of the two loops runs in vectors; AO_NONE if neither can. */
static int vector_side(const struct blocking *b, const struct ao_tree *terms,
                       const struct lanes lanes[2])
{
    for (int gathers = 0; gathers < 2 && b->move.width; gathers++)
        for (int i = 0; i < 2; i++)
            if (lanes[i].size % b->move.width == 0 &&
                (gathers || is_contiguous(b->scop, terms, lanes[i])))
                return i;
    return AO_NONE;
}

/* The loop that the sums grow with keeps its order here, and the other runs inside it. */
static void append_corner(const struct blocking *b, struct ao_tree *block,
                          const struct ao_tree *terms, const struct lanes lanes[2], ao_poly last)
{
    struct ao_scop *scop = b->scop;
    const struct ao_tree *middle = terms->parent;
    int leader = follows(ao_source_loop(terms)->last, middle), at = ao_tree_index(terms);
    bool grows = follows(ao_source_loop(terms)->last, lanes[leader].loop);
    if (!grows && at + 1 == middle->children.n)
        return;
    ao_poly *counters = copy_counters(b);
    counters[middle->depth] = lanes[1].start;
    struct ao_tree *turns = append_lanes(scop, block, lanes[leader], AO_LOOP_PLAIN, counters);
    if (grows) {
        struct ao_tree *rest = append_terms(scop, turns, terms, counters);
        rest->corner = lanes[leader].size;
        append_range(scop, append_lanes(scop, rest, lanes[!leader], AO_LOOP_PLAIN, counters), terms,
                     0, terms->children.n, counters);
        cut(scop, rest, terms->depth, last, true);
    }
    if (at + 1 < middle->children.n)
        append_range(scop, append_lanes(scop, turns, lanes[!leader], AO_LOOP_PLAIN, counters),
                     middle, at + 1, middle->children.n, counters);
}

static void append_tiles(const struct blocking *b, const struct ao_tree *middle)
{
    struct ao_scop *scop = b->scop;
    const struct ao_tree *terms = terms_of(middle);
    ao_poly *counters = copy_counters(b), border = border_of(b, middle);
    struct ao_tree *block = ao_append_loop(scop, b->strips, middle, counters);
    block->tile = b->move.across;
    block->is_piece = true;
    counters[middle->depth] = ao_poly_scale(ao_symbol_poly(scop, block->depth), block->tile);
    struct lanes lanes[] = {{b->outer, counters[b->outer->depth], b->move.strip},
                            {middle, counters[middle->depth], block->tile}};
    ao_poly last = ao_poly_compose(ao_source_loop(terms)->last, counters, terms->depth);
    int vector = vector_side(b, terms, lanes), inner = vector == 1;
    if (ao_tree_index(terms)) {
        struct ao_tree *rows = append_lanes(scop, block, lanes[!inner], AO_LOOP_PLAIN, counters);
        append_range(scop, append_lanes(scop, rows, lanes[inner], AO_LOOP_PLAIN, counters), middle,
                     0, ao_tree_index(terms), counters);
    }
    for (int i = 0; i < 2; i++)
        counters[lanes[i].loop->depth] = lanes[i].start;
    struct ao_tree *kernel = append_terms(scop, block, terms, counters);
    struct ao_tree *tile = append_lanes(scop, kernel, lanes[!inner], AO_LOOP_UNROLLED, counters);
    tile = append_lanes(scop, tile, lanes[inner],
                        vector == AO_NONE ? AO_LOOP_UNROLLED : AO_LOOP_VECTOR, counters);
    append_range(scop, tile, terms, 0, terms->children.n, counters);
    cut(scop, kernel, terms->depth, last, false);
    append_corner(b, block, terms, lanes, last);
    if (border)
        cut(scop, block, middle->depth, border, side_of(middle) == AFTER);
}

static void append_diagonal(const struct blocking *b)
{
    struct ao_scop *scop = b->scop;
    struct ao_tree *turns = NULL;
    ao_poly *counters = copy_counters(b);
    AO_EACH (child, b->outer->children) {
        enum side side = side_of(child);
        ao_poly border = side == NOWHERE ? NULL : border_of(b, child);
        if (side != NOWHERE && !border)
            continue;
        if (!turns)
            turns = append_lanes(scop, b->strips,
                                 (struct lanes){b->outer, counters[b->outer->depth], b->move.strip},
                                 AO_LOOP_PLAIN, counters);
        struct ao_tree *copy = ao_append_copy(scop, turns, child, counters);
        if (!border)
            continue;
        copy->is_piece = true;
        copy->corner = b->move.strip;
        cut(scop, copy, child->depth, border, side == BEFORE);
    }
}

void ao_append_triangles(struct ao_scop *scop, struct ao_tree *parent, const struct ao_tree *outer,
                         struct ao_move move, ao_poly *counters)
{
    struct blocking b = {scop, move, outer, ao_append_loop(scop, parent, outer, counters),
                         counters};
    b.strips->tile = move.strip;
    counters[outer->depth] = ao_poly_scale(ao_symbol_poly(scop, b.strips->depth), move.strip);
    AO_EACH (child, outer->children)
        if (side_of(child) == BEFORE)
            append_tiles(&b, child);
    append_diagonal(&b);
    AO_EACH (child, outer->children)
        if (side_of(child) == AFTER)
            append_tiles(&b, child);
}
