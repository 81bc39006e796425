/* Shrinks a temporary to the elements that are live at once, after fusion.

   Take the loops around all of its accesses from the outside in. If a subscript is c + k in the
   counter c for constants k, an element is used only for as many iterations as the k span:

       t[y][x] written, t[y][x] read            the dimension goes; with all gone, a scalar
       t[y][x] written, t[y - 4][x] read too    t[y mod 5][x], a rolling buffer
       the same along strips                    a window that slides after each strip */
#include "storage/storage.h"

#include <stdlib.h>

enum {
    MOST_SCALARS = 16,
    WIDEST_WINDOW = 128
};

struct contraction {
    struct ao_scop *scop;
    struct ao_plan *plan;
    struct ao_array *array;
    ao_accesses accesses;
    ao_poly **subscripts; /* for each access */
    ao_poly *extents;     /* of the dimensions that have shrunk */
    int rolling;          /* the dimension that is taken modulo its extent, or AO_NONE */
    const struct ao_tree *sliding;
    int64_t slide_by, slide_count;
    bool has_shrunk, follows_strips;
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

/* The least and greatest of `offset` over the loops around `access` that are inside `loop`. False
   unless they are constants. */
static bool reach_of(const struct ao_access *access, const struct ao_tree *loop, ao_poly offset,
                     int64_t reach[2])
{
    ao_poly ends[2] = {offset, offset};
    for (const struct ao_tree *inner = access->leaf->place->parent; inner != loop;
         inner = inner->parent) {
        const struct ao_member *member = &inner->members.at[0];
        bool rises = ao_poly_trend(ao_poly_coefficient(offset, inner->depth)) > 0;
        if (ao_poly_mentions(offset, inner->depth) && (ao_is_fused(inner) || ao_has_tiles(inner)))
            return false;
        for (int end = 0; end < 2; end++)
            ends[end] = ao_poly_substitute(ends[end], inner->depth,
                                           rises == end ? member->last : member->first);
    }
    if (!ao_poly_is_constant(ends[0]) || !ao_poly_is_constant(ends[1]))
        return false;
    reach[0] =
        ao_poly_constant_term(ends[0]) < reach[0] ? ao_poly_constant_term(ends[0]) : reach[0];
    reach[1] =
        ao_poly_constant_term(ends[1]) > reach[1] ? ao_poly_constant_term(ends[1]) : reach[1];
    return reach[0] > -WIDEST_WINDOW && reach[1] < WIDEST_WINDOW;
}

/* A loop over the taps of a filter, as in t[y + k][x], reaches a window of rows too. */
static void roll_over_taps(struct contraction *c, const struct ao_tree *loop, int d)
{
    int64_t reach[2] = {INT64_MAX, INT64_MIN};
    ao_poly origin = c->subscripts[0][d];
    for (int inner = loop->depth + 1; inner < AO_N_COUNTERS; inner++)
        origin = ao_poly_substitute(origin, inner, ao_number(c->scop, 0));
    AO_EACH (access, c->accesses)
        if (!reach_of(access, loop, ao_poly_sub(c->subscripts[access_at][d], origin), reach))
            return;
    if (d == c->array->dimensions.n - 1)
        return;
    ao_poly start = ao_poly_from(origin, AO_N_COUNTERS);
    for (int a = 0; a < c->accesses.n; a++)
        c->subscripts[a][d] = ao_poly_sub(c->subscripts[a][d], start);
    /* A mask is cheap enough for the innermost loop, where the taps may be. */
    int64_t window = 1;
    while (window <= reach[1] - reach[0])
        window *= 2;
    c->extents[d] = ao_number(c->scop, window);
    c->rolling = d;
    c->has_shrunk = true;
}

static bool shrink_along_strips(struct contraction *c, const struct ao_tree *loop, int d,
                                int64_t least, int64_t width)
{
    int64_t step = ao_poly_constant_term(ao_poly_coefficient(c->subscripts[0][d], loop->depth + 1));
    bool slides = width > llabs(step);
    if (slides && (step < 0 || width > loop->tile || c->array->dimensions.n != d + 1))
        return false;
    int64_t reach = llabs(step) * (loop->tile - 1);
    ao_poly within = ao_poly_scale(ao_symbol_poly(c->scop, loop->depth + 1), step);
    rebase(c, d, least - (step < 0 ? reach : 0), within, reach + width);
    c->has_shrunk = c->follows_strips = true;
    if (slides) {
        c->sliding = loop;
        c->slide_by = step * loop->tile;
        c->slide_count = width - step;
    }
    return !slides;
}

/* False if the loops inside this one can shrink nothing more. */
static bool shrink_along(struct contraction *c, const struct ao_tree *loop)
{
    int d = moving_dimension(c, loop->depth);
    if (d < 0)
        return d == AO_NONE && !ao_is_fused(loop) && loop->tile == 1 &&
               ao_source_loop(loop)->depth < c->array->temporary->private_depth;
    int64_t least, width = spread(c, d, &least);
    if (!width && loop->tile == 1)
        roll_over_taps(c, loop, d);
    if (!width || moves_with_inner_loops(c->subscripts[0][d], loop->depth + (loop->tile > 1)))
        return false;
    if (loop->tile > 1)
        return shrink_along_strips(c, loop, d, least, width);
    ao_poly step = ao_poly_coefficient(c->subscripts[0][d], loop->depth);
    c->has_shrunk = true;
    if (width <= llabs(ao_poly_constant_term(step))) {
        rebase(c, d, least, ao_number(c->scop, 0), width);
        return true;
    }
    /* In an innermost loop, a mask must do for the modulo. */
    while (ao_holds_no_loop(loop) && (width & (width - 1)) != 0)
        width++;
    rebase(c, d, least, ao_poly_mul(step, ao_symbol_poly(c->scop, loop->depth)), width);
    c->rolling = d;
    return false;
}

/* The one of `bounds` that is the greatest (direction 1) or least, as far as the guard will check;
   NULL if none is. */
static ao_poly outermost(struct ao_scop *scop, ao_polys bounds, int direction)
{
    AO_EACH (bound, bounds) {
        bool covers_all = true;
        AO_EACH (other, bounds)
            covers_all =
                covers_all &&
                (other_at == bound_at ||
                 ao_is_nonnegative(scop, ao_poly_scale(ao_poly_sub(bound, other), direction)));
        if (covers_all)
            return bound;
    }
    return NULL;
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
    ao_poly low = written->is_unknown ? NULL : outermost(c->scop, written->lows, -1);
    ao_poly high = low ? outermost(c->scop, written->highs, 1) : NULL;
    if (!high)
        return false;
    for (int a = 0; a < c->accesses.n; a++)
        c->subscripts[a][d] = ao_poly_sub(c->subscripts[a][d], low);
    c->extents[d] = ao_poly_offset(ao_poly_sub(high, low), 1);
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
        const struct ao_operation *operation = access->operation;
        if (!ao_poly_is_constant(offset_of(c, access_at)) ||
            !ao_poly_equal(access->size, element) ||
            !(operation->kind == AO_OPERATION_LOAD ||
              (operation->kind == AO_OPERATION_STORE && operation->inputs.n)) ||
            !scalar_type(c, access_at))
            return false;
    }
    return c->rolling == AO_NONE && ao_poly_is_constant(count) &&
           ao_poly_constant_term(count) <= MOST_SCALARS;
}

static struct ao_mapping *add_mapping(struct contraction *c, enum ao_mapping_kind kind)
{
    struct ao_mapping *mapping = AO_NEW(&c->scop->pool, struct ao_mapping, 1);
    *mapping = (struct ao_mapping){
        .kind = kind, .array = c->array, .target = c->array, .bytes = stride_of(c, -1)};
    AO_EACH (access, c->accesses) {
        struct ao_slot slot = {.leaf = access->leaf->place,
                               .access = access,
                               .offset = offset_of(c, access_at),
                               .subscripts = c->subscripts[access_at]};
        AO_PUSH(&c->scop->pool, mapping->slots, slot);
    }
    AO_PUSH(&c->scop->pool, c->plan->mappings, mapping);
    return mapping;
}

static void use_scalars(struct contraction *c)
{
    struct ao_mapping *mapping = add_mapping(c, AO_MAPPING_SCALARS);
    int variables[MOST_SCALARS] = {0};
    AO_EACH (slot, mapping->slots) {
        int *variable = &variables[ao_poly_constant_term(slot.offset) /
                                   ao_poly_constant_term(slot.access->size)];
        if (!*variable)
            *variable = ao_new_variable(c->scop, *scalar_type(c, slot_at)) + 1;
        mapping->slots.at[slot_at].variable = *variable - 1;
    }
}

/* Unless the plan can ask for a smaller buffer, it uses the start of the one that there is. */
static bool has_room(struct contraction *c)
{
    const struct ao_temporary *temporary = c->array->temporary;
    ao_poly spare = temporary->room ? ao_poly_sub(temporary->room, stride_of(c, -1)) : NULL;
    return temporary->is_released ||
           (spare && ao_assume_nonnegative(c->scop, spare, AO_BECAUSE_SIZE));
}

static bool can_use_buffer(struct contraction *c)
{
    /* To ask for the room of a whole strip would keep shorter arrays off the fast path. */
    const struct ao_temporary *temporary = c->array->temporary;
    if (!temporary->is_released &&
        (!temporary->room || (c->follows_strips && !ao_poly_is_constant(temporary->room))))
        return false;
    AO_EACH (access, c->accesses)
        if (ao_poly_constant_term(access->size) > AO_WIDEST_ELEMENT || !offset_of(c, access_at))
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
    return has_room(c);
}

static void use_buffer(struct contraction *c)
{
    struct ao_mapping *mapping = add_mapping(c, AO_MAPPING_CONTRACTION);
    int64_t element = ao_poly_constant_term(stride_of(c, c->array->dimensions.n - 1));
    mapping->scope = c->sliding;
    mapping->slide_by = element * c->slide_by;
    mapping->slide_bytes = element * c->slide_count;
    if (c->rolling == AO_NONE)
        return;
    mapping->row_bytes = stride_of(c, c->rolling);
    mapping->window = ao_poly_constant_term(c->extents[c->rolling]);
    AO_EACH (slot, mapping->slots) {
        mapping->slots.at[slot_at].rolling = slot.subscripts[c->rolling];
        slot.subscripts[c->rolling] = ao_number(c->scop, 0);
    }
}

/* Of tiles, contraction knows only the strips on which fused loops take turns. */
static bool is_in_tiles(const struct ao_tree *leaf)
{
    for (const struct ao_tree *loop = leaf->parent; loop; loop = loop->parent)
        if (loop->tile > 1 && !ao_is_fused(loop))
            return true;
    return false;
}

static bool shrink(struct contraction *c)
{
    int rank = c->array->dimensions.n;
    const struct ao_tree *common = c->accesses.at[0]->leaf->place;
    c->subscripts = AO_NEW(&c->scop->pool, ao_poly *, c->accesses.n);
    c->extents = AO_NEW(&c->scop->pool, ao_poly, rank);
    AO_EACH (access, c->accesses) {
        if (!access->subscripts || is_in_tiles(access->leaf->place))
            return false;
        c->subscripts[access_at] = AO_NEW(&c->scop->pool, ao_poly, rank);
        for (int d = 0; d < rank; d++)
            c->subscripts[access_at][d] = access->subscripts[d];
        common = ao_tree_common(common, access->leaf->place);
    }
    for (int depth = 0; depth <= common->depth && shrink_along(c, ao_tree_ancestor(common, depth));)
        depth++;
    for (int d = 0; d < rank && c->has_shrunk; d++)
        if (!c->extents[d] && !size_dimension(c, d))
            return false;
    return c->has_shrunk;
}

static void contract(struct ao_scop *scop, struct ao_plan *plan, struct ao_array *array)
{
    struct contraction c = {.scop = scop, .plan = plan, .array = array, .rolling = AO_NONE};
    ao_accesses all = ao_instance_accesses(scop, plan->root);
    AO_EACH (access, all)
        if (access->array == array)
            AO_PUSH(&scop->pool, c.accesses, access);
    if (!c.accesses.n)
        return;
    bool has_shrunk = shrink(&c), is_scalar = has_shrunk && becomes_scalars(&c);
    if (!is_scalar && !(has_shrunk && can_use_buffer(&c))) {
        ao_refused_for(scop, AO_FORWARD, array->temporary->location, AO_REFUSE_TEMPORARY_LONG_LIVED,
                       array);
        return;
    }
    if (!ao_may_forward(scop, array))
        return;
    ao_note_forwarded(scop, array, c.accesses.at[0]->origin->leaf,
                      is_scalar ? "the temporary is now a scalar"
                                : "the temporary is now a small rolling buffer",
                      true);
    if (is_scalar)
        use_scalars(&c);
    else
        use_buffer(&c);
}

void ao_contract_temporaries(struct ao_scop *scop, struct ao_plan *plan)
{
    AO_EACH (array, scop->arrays)
        if (array->temporary && array->temporary->is_covered &&
            !ao_mapping_of(plan, array, AO_NONE))
            contract(scop, plan, array);
}
