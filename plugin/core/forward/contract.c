/* Shrinks a temporary to the elements that are live at once, after fusion.

   Take the loops around all of its accesses from the outside in. If a subscript is c + k in the
   counter c for constants k, an element is used only for as many iterations as the k span:

       t[y][x] written, t[y][x] read            the dimension goes; with all gone, a scalar
       t[y][x] written, t[y - 4][x] read too    t[y mod 5][x], a rolling buffer
       the same along strips                    a window that slides after each strip */
#include "forward/forward.h"

#include "cost/cost.h"
#include "guard/guard.h"
#include "scop/relations.h"
#include "scop/trace.h"

#include <stdlib.h>

enum {
    WIDEST_ELEMENT = 16,
    MOST_SCALARS = 16,
    WIDEST_WINDOW = 128,
    BUFFER_PAYS_FROM = 1024,
    RAGGED_BUFFER_PAYS_FROM = 4096
};

struct contraction {
    struct ao_scop *scop;
    struct ao_array *array;
    ao_accesses accesses;
    ao_poly **subscripts; /* for each access */
    ao_poly *extents;     /* of the dimensions that have shrunk */
    int rolling;          /* the dimension that is taken modulo its extent, or AO_NONE */
    struct ao_node *stripped, *sliding, *deepest;
    int64_t slide_by, slide_count;
    bool has_shrunk;
};

/* The one dimension that moves with the loop at `depth`; AO_NONE if none does, -2 if several. */
static int moving_dimension(const struct contraction *c, int depth)
{
    int found = AO_NONE;
    for (int a = 0; a < c->accesses.n; a++)
        for (int d = 0; d < c->array->dimensions.n; d++)
            if (ao_poly_mentions(c->subscripts[a][d], depth)) {
                if (found != AO_NONE && found != d)
                    return -2;
                found = d;
            }
    return found;
}

/* How many elements the subscripts in dimension `d` span, and the least of their constants;
   0 unless only constants tell them apart. */
static int64_t spread(const struct contraction *c, int d, int64_t *least)
{
    int64_t greatest = *least = ao_poly_constant_term(c->subscripts[0][d]);
    for (int a = 0; a < c->accesses.n; a++) {
        int64_t constant = ao_poly_constant_term(c->subscripts[a][d]);
        if (!ao_poly_is_constant(ao_poly_sub(c->subscripts[a][d], c->subscripts[0][d])) ||
            llabs(constant) > INT32_MAX)
            return 0;
        *least = constant < *least ? constant : *least;
        greatest = constant > greatest ? constant : greatest;
    }
    return greatest - *least + 1;
}

/* Makes the subscripts in dimension `d` their own constant, less `least`, plus `rest`. */
static void rebase(struct contraction *c, int d, int64_t least, ao_poly rest, int64_t extent)
{
    for (int a = 0; a < c->accesses.n; a++)
        c->subscripts[a][d] =
            ao_poly_offset(rest, ao_poly_constant_term(c->subscripts[a][d]) - least);
    c->extents[d] = ao_number(c->scop, extent);
}

static bool moves_with_inner_loops(ao_poly subscript, int depth)
{
    for (int d = depth + 1; d < AO_N_COUNTERS; d++)
        if (ao_poly_mentions(subscript, d))
            return true;
    return false;
}

/* A loop over the taps of a filter, as in t[y + k][x], reaches a window of rows too. */
static void roll_over_taps(struct contraction *c, struct ao_node *loop, int d)
{
    struct ao_bounds reach = {0};
    ao_poly origin = c->subscripts[0][d];
    for (int inner = loop->depth + 1; inner < AO_N_COUNTERS; inner++)
        origin = ao_poly_substitute(origin, inner, ao_number(c->scop, 0));
    AO_EACH (access, c->accesses) {
        ao_poly offset = ao_poly_sub(c->subscripts[access_at][d], origin);
        for (const struct ao_node *inner = access->leaf->parent; inner != loop;
             inner = inner->parent)
            reach.is_unknown |=
                ao_poly_mentions(offset, inner->depth) &&
                (inner->is_fused || inner->parent->strip || !ao_is_fixed(c->scop, inner->last));
        reach.is_unknown |= ao_poly_mentions(offset, loop->depth);
        ao_bounds_cover(c->scop, &reach, access->leaf, offset, offset);
    }
    if (reach.is_unknown || reach.lows.n != 1 || reach.highs.n != 1)
        return;
    ao_poly width = ao_poly_offset(ao_poly_sub(reach.highs.at[0], reach.lows.at[0]), 1);
    if (!ao_poly_is_constant(width) || ao_poly_constant_term(width) > WIDEST_WINDOW ||
        d == c->array->dimensions.n - 1)
        return;
    ao_poly start = ao_poly_from(origin, AO_N_COUNTERS);
    for (int a = 0; a < c->accesses.n; a++)
        c->subscripts[a][d] = ao_poly_sub(c->subscripts[a][d], start);
    /* A mask is cheap enough for the innermost loop, where the taps may be. */
    int64_t window = 1;
    while (window < ao_poly_constant_term(width))
        window *= 2;
    c->extents[d] = ao_number(c->scop, window);
    c->rolling = d;
    c->has_shrunk = true;
}

static bool shrink_along_strips(struct contraction *c, struct ao_node *loop, int d, int64_t least,
                                int64_t width)
{
    int64_t step = ao_poly_constant_term(ao_poly_coefficient(c->subscripts[0][d], loop->depth + 1));
    bool slides = width > llabs(step);
    if (slides && (step < 0 || width > loop->strip || c->array->dimensions.n != d + 1))
        return false;
    int64_t reach = llabs(step) * (loop->strip - 1);
    ao_poly within = ao_poly_scale(ao_symbol_poly(c->scop, loop->depth + 1), step);
    rebase(c, d, least - (step < 0 ? reach : 0), within, reach + width);
    c->has_shrunk = true;
    c->stripped = loop;
    if (slides) {
        c->sliding = loop;
        c->slide_by = step * loop->strip;
        c->slide_count = width - step;
    }
    return !slides;
}

/* False if the loops inside this one can shrink nothing more. */
static bool shrink_along(struct contraction *c, struct ao_node *loop)
{
    int d = moving_dimension(c, loop->depth);
    if (d < 0)
        return d == AO_NONE && loop->depth < c->array->temporary->private_depth && !loop->is_fused;
    int64_t least, width = spread(c, d, &least);
    if (!width && !loop->strip)
        roll_over_taps(c, loop, d);
    if (!width || moves_with_inner_loops(c->subscripts[0][d], loop->depth + !!loop->strip))
        return false;
    if (loop->strip)
        return shrink_along_strips(c, loop, d, least, width);
    ao_poly step = ao_poly_coefficient(c->subscripts[0][d], loop->depth);
    c->has_shrunk = true;
    c->deepest = loop;
    if (width <= llabs(ao_poly_constant_term(step))) {
        rebase(c, d, least, ao_number(c->scop, 0), width);
        return true;
    }
    /* In an innermost loop, a mask must do for the modulo. */
    while (ao_is_innermost(loop) && (width & (width - 1)) != 0)
        width++;
    rebase(c, d, least, ao_poly_mul(step, ao_symbol_poly(c->scop, loop->depth)), width);
    c->rolling = d;
    return false;
}

/* The other dimensions keep the extent that the stores cover, and start from 0. */
static bool size_dimension(struct contraction *c, int d)
{
    int64_t least, width = spread(c, d, &least);
    if (width && !(ao_kinds(c->scop, c->subscripts[0][d]) & AO_SYMBOL_COUNTER)) {
        rebase(c, d, least, ao_number(c->scop, 0), width);
        return true;
    }
    const struct ao_bounds *written = &c->array->dimensions.at[d].written;
    if (written->is_unknown || written->lows.n != 1 || written->highs.n != 1)
        return false;
    for (int a = 0; a < c->accesses.n; a++)
        c->subscripts[a][d] = ao_poly_sub(c->subscripts[a][d], written->lows.at[0]);
    c->extents[d] = ao_poly_offset(ao_poly_sub(written->highs.at[0], written->lows.at[0]), 1);
    return true;
}

static ao_poly stride_of(const struct contraction *c, int d)
{
    int rank = c->array->dimensions.n;
    ao_poly stride = c->array->dimensions.at[rank - 1].stride;
    while (++d < rank)
        stride = ao_poly_mul(stride, c->extents[d]);
    return stride;
}

static ao_poly offset_of(const struct contraction *c, int access)
{
    ao_poly offset = ao_number(c->scop, 0);
    for (int d = 0; d < c->array->dimensions.n; d++)
        if (d != c->rolling)
            offset = ao_poly_add(offset, ao_poly_mul(c->subscripts[access][d], stride_of(c, d)));
    return offset;
}

/* A type that keeps every bit that the accesses to the element of access `at` can see: a bool has
   one of eight. NULL if none of them has such a type. */
static const struct ao_type *scalar_type(const struct contraction *c, int at)
{
    const struct ao_type *own = &c->accesses.at[at]->type, *full = NULL;
    bool are_same = true;
    /* The last, as a reader knows the type better than a fill does. */
    AO_EACH (access, c->accesses) {
        if (!ao_poly_equal(offset_of(c, access_at), offset_of(c, at)))
            continue;
        are_same &= ao_same_representation(access->type, *own);
        if (access->type.bits == 8 * ao_poly_constant_term(access->size))
            full = &access->type;
    }
    return are_same ? own : full;
}

static bool becomes_scalars(const struct contraction *c)
{
    ao_poly element = stride_of(c, c->array->dimensions.n - 1);
    ao_poly count = ao_poly_exact_quotient(stride_of(c, -1), element);
    AO_EACH (access, c->accesses) {
        const struct ao_statement *statement = access->statement;
        if (!ao_poly_is_constant(offset_of(c, access_at)) ||
            !ao_poly_equal(access->size, element) ||
            !(statement->kind == AO_STATEMENT_LOAD ||
              (statement->kind == AO_STATEMENT_STORE && statement->inputs.n)) ||
            !scalar_type(c, access_at))
            return false;
    }
    return c->rolling == AO_NONE && ao_poly_is_constant(count) &&
           ao_poly_constant_term(count) <= MOST_SCALARS;
}

static void use_scalars(struct contraction *c)
{
    int variables[MOST_SCALARS] = {0};
    for (int a = c->accesses.n - 1; a >= 0; a--) {
        struct ao_access *access = c->accesses.at[a];
        int *variable = &variables[ao_poly_constant_term(offset_of(c, a)) /
                                   ao_poly_constant_term(access->size)];
        if (!*variable)
            *variable = ao_new_variable(c->scop, *scalar_type(c, a)) + 1;
        ao_access_variable(c->scop, access, *variable - 1);
    }
}

static void add_slide(struct contraction *c)
{
    struct ao_scop *scop = c->scop;
    struct ao_node *loop = c->sliding, place = *loop;
    ao_poly element = stride_of(c, c->array->dimensions.n - 1);
    struct ao_statement *slide = ao_new_statement(scop, AO_STATEMENT_BLOCK, AO_NONE);
    struct ao_access *ends = AO_NEW(&scop->pool, struct ao_access, 2);
    for (int i = 0; i < 2; i++)
        ends[i] =
            (struct ao_access){.array = c->array,
                               .statement = slide,
                               .is_write = i == 0,
                               .address = ao_poly_add(ao_symbol_poly(scop, c->array->base),
                                                      ao_poly_scale(element, i * c->slide_by)),
                               .size = ao_poly_scale(element, c->slide_count)};
    slide->write = &ends[0];
    slide->read = &ends[1];
    isl_set *strips = NULL;
    AO_EACH (access, c->accesses) {
        isl_set *some = isl_set_project_out(isl_set_copy(access->leaf->domain), isl_dim_set,
                                            loop->depth + 1, 1);
        strips = access_at ? isl_set_union(strips, some) : some;
    }
    place.domain = ao_keep(scop, isl_set_coalesce(isl_set_remove_divs(strips)));
    place.parent = loop;
    place.depth++;
    ao_insert_child(scop, loop, loop->children.n, ao_new_leaf(scop, &place, slide));
}

static bool can_use_buffer(struct contraction *c)
{
    AO_EACH (access, c->accesses)
        if (ao_poly_constant_term(access->size) > WIDEST_ELEMENT || !offset_of(c, access_at))
            return false;
    /* A slide moves one row, and an element that spans units could straddle the wrap. */
    ao_poly element = stride_of(c, c->array->dimensions.n - 1);
    AO_EACH (access, c->accesses)
        if (!ao_poly_equal(access->size, element))
            return false;
    if (c->sliding && !ao_poly_equal(stride_of(c, -1), stride_of(c, c->array->dimensions.n - 2)))
        return false;
    for (int d = 0; d < c->array->dimensions.n; d++)
        if (!ao_assume_nonnegative(c->scop, ao_poly_offset(c->extents[d], -1), AO_BECAUSE_SIZE))
            return false;
    return true;
}

static void use_buffer(struct contraction *c)
{
    AO_EACH (access, c->accesses) {
        access->address =
            ao_poly_add(ao_symbol_poly(c->scop, c->array->base), offset_of(c, access_at));
        access->subscripts = NULL;
        if (c->rolling != AO_NONE) {
            access->rolling = c->subscripts[access_at][c->rolling];
            access->rolling_stride = stride_of(c, c->rolling);
            access->window = ao_poly_constant_term(c->extents[c->rolling]);
        }
    }
    c->array->buffer->replacement_bytes = stride_of(c, -1);
    if (c->deepest && ao_is_innermost(c->deepest))
        c->deepest->is_rolling = true;
    AO_EACH (access, c->accesses)
        if (ao_poly_mentions(access->rolling, access->leaf->depth - 1))
            access->leaf->parent->is_rolling = true;
    if (c->sliding)
        add_slide(c);
}

static bool shrink(struct contraction *c)
{
    int rank = c->array->dimensions.n;
    struct ao_node *common = c->accesses.at[0]->leaf;
    c->subscripts = AO_NEW(&c->scop->pool, ao_poly *, c->accesses.n);
    c->extents = AO_NEW(&c->scop->pool, ao_poly, rank);
    AO_EACH (access, c->accesses) {
        if (!access->subscripts)
            return false;
        c->subscripts[access_at] = AO_NEW(&c->scop->pool, ao_poly, rank);
        for (int d = 0; d < rank; d++)
            c->subscripts[access_at][d] = access->subscripts[d];
        common = ao_common_loop(common, access->leaf);
    }
    for (int depth = 0; depth <= common->depth && shrink_along(c, ao_ancestor(common, depth));)
        depth++;
    for (int d = 0; d < rank && c->has_shrunk; d++)
        if (!c->extents[d] && !size_dimension(c, d))
            return false;
    return c->has_shrunk;
}

static int64_t buffer_pays_from(const struct contraction *c)
{
    /* Strips make loops short, which costs more than it saves while the data stays in cache. */
    if (c->stripped)
        return ao_cache_iterations(c->scop, c->stripped);
    ao_nodes loops = ao_loops(c->scop, ao_ancestor(c->accesses.at[0]->leaf, 0));
    AO_EACH (loop, loops)
        if (ao_loses_vectors_at_ends(c->scop, loop))
            return RAGGED_BUFFER_PAYS_FROM;
    return BUFFER_PAYS_FROM;
}

static void contract(struct ao_scop *scop, struct ao_array *array)
{
    struct contraction c = {.scop = scop,
                            .array = array,
                            .accesses = ao_accesses_in(scop, scop->root, array),
                            .rolling = AO_NONE};
    if (!c.accesses.n)
        return;
    bool has_shrunk = shrink(&c), is_scalar = has_shrunk && becomes_scalars(&c);
    if (!is_scalar && !(has_shrunk && array->temporary->is_released && can_use_buffer(&c))) {
        ao_refused(scop, AO_FORWARD, array->temporary->location, AO_REFUSE_TEMPORARY_LONG_LIVED);
        return;
    }
    if (!ao_may_forward(scop, array))
        return;
    ao_note_forwarded(scop, array, c.accesses.at[0]->leaf, c.accesses.at[c.accesses.n - 1]->leaf,
                      is_scalar ? "the temporary is now a scalar"
                                : "the temporary is now a small rolling buffer");
    AO_EACH (access, c.accesses)
        ao_keep_spelled_out(access->leaf);
    if (is_scalar) {
        use_scalars(&c);
        return;
    }
    use_buffer(&c);
    scop->outcomes.at[array->temporary->outcome].pays_from = buffer_pays_from(&c);
}

void ao_contract_temporaries(struct ao_scop *scop)
{
    AO_EACH (array, scop->arrays)
        if (array->temporary && array->temporary->is_covered)
            contract(scop, array);
}
