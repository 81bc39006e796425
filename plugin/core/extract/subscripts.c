/* Recovers subscripts from addresses, by dividing them by the strides that loops move in:

       a + 8 * (i * m + j - m)   =>   a[i - 1][j],  if all j of this array lie within m of each
   other

   Without that condition a[i][m] would be a[i + 1][0], and dependences would be missed. */
#include "extract/trace.h"
#include "model/assumptions.h"
#include "model/context.h"
#include "model/relations.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_HOPS = 4,
    SHORTEST_ROW = 16 /* elements */
};

static bool is_regular(struct ao_scop *scop, const struct ao_access *access)
{
    const struct ao_row_table *table = access->array->table;
    ao_poly address = table ? ao_row_offset(table, access->address) : access->address;
    for (int d = 0; d < access->leaf->depth; d++)
        if (!ao_is_invariant(scop, ao_poly_coefficient(address, d)))
            return false;
    return !(ao_kinds(scop, access->address) & AO_SYMBOL_DATA) &&
           ao_poly_is_constant(access->size) && ao_poly_trend(access->size) > 0 &&
           ao_poly_constant_term(access->size) < INT32_MAX;
}

static int64_t coefficient_of(ao_poly p, const struct ao_term *term)
{
    for (int i = 0; i < p->n; i++)
        if (ao_term_same_symbols(&p->at[i], term))
            return p->at[i].coefficient;
    return 0;
}

/* The terms that all the addresses share. */
static ao_poly common_origin(struct ao_scop *scop, ao_accesses accesses)
{
    ao_poly first = ao_poly_from(accesses.at[0]->address, AO_N_COUNTERS),
            origin = ao_number(scop, 0);
    for (int i = 0; i < first->n && first->at[i].degree; i++) {
        bool is_shared = true;
        AO_EACH (access, accesses)
            is_shared &= coefficient_of(access->address, &first->at[i]) == first->at[i].coefficient;
        if (is_shared)
            origin = ao_poly_add(origin, ao_poly_term(&scop->pool, first->at[i]));
    }
    return origin;
}

/* The first of `strides` that `step` is a multiple of, give or take some elements; else AO_NONE. */
static int find_divisor(ao_poly step, ao_polys strides)
{
    AO_EACH (stride, strides) {
        ao_poly rest, times = ao_poly_divide(step, stride, &rest);
        if (ao_poly_is_constant(times) && ao_poly_is_constant(rest))
            return stride_at;
    }
    return AO_NONE;
}

/* How many steps of the accesses are exact multiples of `direction`. */
static int count_steps_along(ao_accesses accesses, ao_poly direction)
{
    int count = 0;
    AO_EACH (access, accesses)
        for (int d = 0; d < access->leaf->depth; d++) {
            ao_poly times =
                ao_poly_exact_quotient(ao_poly_coefficient(access->address, d), direction);
            count += ao_poly_is_constant(times) && times->n;
        }
    return count;
}

/* The largest multiple of `direction` that every address moves in. Of a sum such as n + 2 * halo,
   only the loops tell: an offset of `halo` elements is not half a row. */
static ao_poly widen(struct ao_array *array, ao_accesses accesses, ao_poly direction)
{
    int64_t factor = 0;
    AO_EACH (access, accesses) {
        ao_poly start =
            direction->n > 1 ? ao_poly_from(access->address, AO_N_COUNTERS) : array->origin;
        ao_poly rest, times = ao_poly_divide(ao_poly_sub(access->address, start), direction, &rest);
        factor = ao_gcd(factor, ao_poly_content(times));
    }
    return ao_poly_scale(direction, factor);
}

struct field {
    int base; /* AO_NONE if the value was not loaded from a fixed place */
    int64_t offset;
};

static struct field field_of(const struct ao_scop *scop, ao_poly stride)
{
    const struct ao_function *fn = scop->fn;
    int symbol = ao_poly_as_symbol(stride);
    int value = symbol < AO_N_COUNTERS ? AO_NONE : scop->symbols.at[symbol].value;
    if (value == AO_NONE || fn->values[value].kind != AO_VALUE_RESULT ||
        fn->insns[fn->values[value].def].op != AO_OP_LOAD)
        return (struct field){AO_NONE, 0};
    const struct ao_memref *ref = fn->insns[fn->values[value].def].read;
    const struct ao_value *base = &fn->values[ref->base];
    struct field field = {ref->base, ref->offset};
    if (base->kind == AO_VALUE_ADDRESS)
        field = (struct field){base->object, ref->offset + base->constant};
    for (int t = 0; t < ref->n_terms; t++) {
        const struct ao_value *index = &fn->values[ref->terms[t].index];
        if (index->kind != AO_VALUE_INTEGER || llabs(index->constant) > INT16_MAX ||
            llabs(ref->terms[t].scale) > INT16_MAX)
            return (struct field){AO_NONE, 0};
        field.offset += index->constant * ref->terms[t].scale;
    }
    return field;
}

/* A descriptor of Fortran's has the strides of later dimensions further on. */
static bool is_later_field(const struct ao_scop *scop, ao_poly a, ao_poly b)
{
    struct field first = field_of(scop, a), second = field_of(scop, b);
    return scop->target->trusts_dummy_arguments && first.base != AO_NONE &&
           first.base == second.base && first.offset > second.offset;
}

/* How many sizes `value` is the product of, also where a reallocation merges it with another. */
static int count_factors(const struct ao_function *fn, int value, int hops)
{
    if (value == AO_NONE || fn->values[value].kind != AO_VALUE_RESULT || hops > MOST_HOPS)
        return value != AO_NONE && fn->values[value].kind != AO_VALUE_INTEGER;
    const struct ao_insn *def = &fn->insns[fn->values[value].def];
    bool passes_on = def->op == AO_OP_PHI || def->op == AO_OP_CONVERT || def->op == AO_OP_MAX;
    int count = def->op != AO_OP_MUL;
    for (int i = 0; (passes_on || def->op == AO_OP_MUL) && i < def->n_args; i++) {
        int own = count_factors(fn, def->args[i], hops + 1);
        count = !passes_on ? count + own : own > count ? own : count;
        ao_charge(1);
    }
    return count;
}

static int factors_of(const struct ao_scop *scop, ao_poly stride)
{
    int symbol = ao_poly_as_symbol(stride);
    return symbol < AO_N_COUNTERS ? 0 : count_factors(scop->fn, scop->symbols.at[symbol].value, 0);
}

static bool is_outer_stride(const struct ao_scop *scop, ao_poly a, ao_poly b)
{
    return is_later_field(scop, a, b) ||
           (scop->target->trusts_dummy_arguments && factors_of(scop, b) &&
            factors_of(scop, a) > factors_of(scop, b));
}

/* Products before their factors, Fortran's later dimensions before the earlier, and otherwise outer
   loops' strides first. */
static ao_polys variable_strides(struct ao_scop *scop, struct ao_array *array, ao_accesses accesses)
{
    ao_polys directions = {0}, strides = {0};
    for (int d = 0; d < AO_MAX_DEPTH; d++)
        AO_EACH (access, accesses) {
            ao_poly step = ao_poly_coefficient(access->address, d);
            if (ao_poly_is_constant(step))
                continue;
            int64_t content = ao_poly_content(step) * (ao_poly_trend(step) < 0 ? -1 : 1);
            ao_poly direction = ao_poly_exact_quotient(step, ao_number(scop, content));
            int known = find_divisor(step, directions);
            /* A walk down the diagonal steps by a row and an element. */
            if (known == AO_NONE)
                AO_PUSH(&scop->pool, directions, direction);
            else if (!ao_poly_equal(direction, directions.at[known]) &&
                     count_steps_along(accesses, direction) >
                         count_steps_along(accesses, directions.at[known]))
                directions.at[known] = direction;
        }
    for (int i = 1; i < directions.n; i++)
        for (int at = i; at > 0 && is_outer_stride(scop, directions.at[at], directions.at[at - 1]);
             at--) {
            ao_poly later = directions.at[at];
            directions.at[at] = directions.at[at - 1];
            directions.at[at - 1] = later;
        }
    for (int degree = AO_MAX_DEGREE; degree > 0; degree--)
        AO_EACH (direction, directions)
            if (direction->at[0].degree == degree)
                AO_PUSH(&scop->pool, strides, widen(array, accesses, direction));
    return strides;
}

/* The steps of the loops around the deepest access but the shortest, longest first. */
static ao_polys constant_strides(struct ao_scop *scop, ao_accesses accesses)
{
    ao_polys strides = {0};
    const struct ao_access *deepest = accesses.at[0];
    AO_EACH (access, accesses)
        deepest = access->leaf->depth > deepest->leaf->depth ? access : deepest;
    for (int64_t above = INT64_MAX, longest = 1; longest; above = longest) {
        longest = 0;
        for (int d = 0; d < deepest->leaf->depth; d++) {
            int64_t step = llabs(ao_poly_constant_term(ao_poly_coefficient(deepest->address, d)));
            longest = longest < step && step < above ? step : longest;
        }
        if (longest && above != INT64_MAX)
            AO_PUSH(&scop->pool, strides, ao_number(scop, above));
    }
    return strides;
}

/* A step of a few elements is that of a window, and windows often overlap. */
static bool are_rows(ao_polys strides, const struct ao_access *access)
{
    return ao_poly_constant_term(strides.at[strides.n - 1]) >=
           SHORTEST_ROW * ao_poly_constant_term(access->size);
}

/* `p` half-way through the loops around `node`, when all sizes are `size`. */
static double sample(const struct ao_node *node, ao_poly p, double size)
{
    double sum = 0;
    for (int i = 0; p && i < p->n; i++) {
        double product = (double)p->at[i].coefficient;
        for (int d = 0; d < p->at[i].degree; d++) {
            int symbol = p->at[i].symbols[d];
            const struct ao_node *loop = ao_ancestor((struct ao_node *)node, symbol);
            product *= symbol < AO_N_COUNTERS
                           ? (sample(loop, loop->first, size) + sample(loop, loop->last, size)) / 2
                           : size;
        }
        sum += product;
    }
    return sum;
}

static bool divide_address(struct ao_scop *scop, struct ao_access *access, ao_polys strides)
{
    ao_poly rest = ao_poly_sub(access->address, access->array->origin);
    access->subscripts = AO_NEW(&scop->pool, ao_poly, strides.n + 1);
    AO_EACH (stride, strides) {
        ao_poly subscript = ao_poly_divide(rest, stride, &rest);
        /* Division takes a[i * m + m - 1 - j] for row i + 1. */
        double length = (double)ao_poly_constant_term(stride);
        double size = length / (double)ao_poly_constant_term(access->size) / 2;
        double rows = ao_poly_is_constant(stride) ? sample(access->leaf, rest, size) / length : 0;
        int64_t carry = fabs(rows) < INT32_MAX ? (int64_t)rows : 0;
        carry -= rows < (double)carry;
        access->subscripts[stride_at] = ao_poly_offset(subscript, carry);
        rest = ao_poly_sub(rest, ao_poly_scale(stride, carry));
        if (!ao_is_affine(scop, access->subscripts[stride_at]))
            return false;
    }
    access->subscripts[strides.n] = rest;
    return ao_is_affine(scop, rest);
}

/* Gives subscripts to the accesses that have affine ones, and returns those. */
static ao_accesses divide_addresses(struct ao_scop *scop, struct ao_array *array,
                                    ao_accesses accesses, ao_polys strides)
{
    ao_accesses divided = {0};
    int64_t unit = 0;
    array->dimensions.n = 0;
    AO_EACH (stride, strides) {
        AO_PUSH(&scop->pool, array->dimensions, (struct ao_dimension){.stride = stride});
        unit = array->table ? 0 : ao_gcd(unit, ao_poly_content(stride));
    }
    AO_EACH (access, accesses) {
        if (!divide_address(scop, access, strides)) {
            access->subscripts = NULL;
            continue;
        }
        AO_PUSH(&scop->pool, divided, access);
        unit = ao_gcd(unit, ao_gcd(ao_poly_content(access->subscripts[strides.n]),
                                   ao_poly_constant_term(access->size)));
    }
    ao_poly element = ao_number(scop, unit ? unit : 1);
    AO_PUSH(&scop->pool, array->dimensions, (struct ao_dimension){.stride = element});
    AO_EACH (access, divided) {
        access->subscripts[strides.n] =
            ao_poly_exact_quotient(access->subscripts[strides.n], element);
        ao_wrap_subscripts(scop, access);
    }
    return divided;
}

static void cover_subscript(struct ao_scop *scop, struct ao_bounds *bounds,
                            const struct ao_access *access, int d)
{
    const struct ao_array *array = access->array;
    ao_poly first = access->subscripts[d], last = first;
    if (d == array->dimensions.n - 1)
        last = ao_poly_add(
            first, ao_poly_offset(
                       ao_poly_exact_quotient(access->size, array->dimensions.at[d].stride), -1));
    ao_bounds_cover(scop, bounds, access->leaf, first, last);
}

/* Whether another access in the same iterations always lies further in `direction`, or as far and
   comes first. */
static bool is_outdone(ao_accesses accesses, int at, int d, int direction)
{
    const struct ao_access *access = accesses.at[at];
    AO_EACH (other, accesses) {
        if (other->leaf->domain != access->leaf->domain ||
            !ao_poly_equal(other->size, access->size))
            continue;
        ao_poly beyond = ao_poly_sub(other->subscripts[d], access->subscripts[d]);
        if (ao_poly_is_constant(beyond) &&
            (beyond->n ? ao_poly_trend(beyond) == direction : other_at < at))
            return true;
    }
    return false;
}

static bool assume_within_extent(struct ao_scop *scop, ao_accesses accesses, int d, ao_poly extent)
{
    isl_set *used = NULL;
    int count = 0;
    AO_EACH (access, accesses) {
        if (is_outdone(accesses, access_at, d, -1) && is_outdone(accesses, access_at, d, 1))
            continue;
        isl_set *elements = isl_map_range(ao_touched(scop, access));
        elements =
            isl_set_project_out(elements, isl_dim_set, d + 1, access->array->dimensions.n - d - 1);
        elements = ao_in_lean_context(scop, isl_set_project_out(elements, isl_dim_set, 0, d));
        used = count++ ? isl_set_coalesce(isl_set_union(used, elements)) : elements;
    }
    isl_set *gaps = isl_map_deltas(isl_map_from_domain_and_range(isl_set_copy(used), used));
    isl_set *too_wide = ao_nonnegative_set(scop, ao_poly_sub(ao_symbol_poly(scop, 0), extent), 1);
    return ao_assume_empty(scop, isl_set_intersect(gaps, too_wide), AO_BECAUSE_LAYOUT);
}

/* Assumes that the subscripts in dimension d span no more than one step of dimension d - 1. */
static bool assume_rows_disjoint(struct ao_scop *scop, struct ao_array *array, ao_accesses accesses,
                                 int d)
{
    ao_poly outer = array->dimensions.at[d - 1].stride, inner = array->dimensions.at[d].stride;
    ao_poly extent = ao_poly_exact_quotient(outer, inner);
    if (ao_is_affine(scop, extent))
        return assume_within_extent(scop, accesses, d, extent);
    struct ao_bounds bounds = {0};
    AO_EACH (access, accesses)
        cover_subscript(scop, &bounds, access, d);
    bool holds = ao_assume_bounds_hold(scop, &bounds, AO_BECAUSE_LAYOUT);
    AO_EACH (low, bounds.lows)
        AO_EACH (high, bounds.highs) {
            ao_poly span = ao_poly_mul(ao_poly_offset(ao_poly_sub(high, low), 1), inner);
            holds =
                holds && ao_assume_nonnegative(scop, ao_poly_sub(outer, span), AO_BECAUSE_LAYOUT);
        }
    return holds;
}

static bool assumes_layout_since(const struct ao_scop *scop, int first_check)
{
    for (int i = first_check; i < scop->checks.n; i++)
        if (scop->checks.at[i].reason == AO_BECAUSE_LAYOUT)
            return true;
    return false;
}

static bool try_strides(struct ao_scop *scop, struct ao_array *array, ao_accesses accesses,
                        ao_polys strides, bool may_assume)
{
    struct ao_assumptions saved = ao_save_assumptions(scop);
    ao_accesses divided = divide_addresses(scop, array, accesses, strides);
    bool holds = divided.n > 0;
    for (int d = strides.n; holds && d > 0; d--)
        holds = assume_rows_disjoint(scop, array, divided, d);
    array->shape_is_assumed = assumes_layout_since(scop, saved.checks.n);
    if (holds && (may_assume || !array->shape_is_assumed))
        return true;
    ao_restore_assumptions(scop, saved);
    array->shape_is_assumed = false;
    return false;
}

void ao_recover_subscripts(struct ao_scop *scop, struct ao_array *array)
{
    ao_accesses all = ao_accesses_in(scop, scop->root, array), accesses = {0};
    AO_EACH (access, all)
        if (is_regular(scop, access))
            AO_PUSH(&scop->pool, accesses, access);
    if (!accesses.n)
        return;
    array->origin = common_origin(scop, accesses);
    if (array->table) {
        ao_poly pitch = ao_symbol_poly(scop, array->table->pitch);
        divide_addresses(scop, array, accesses, (ao_polys){&pitch, 1});
        return;
    }
    ao_polys strides = variable_strides(scop, array, accesses);
    ao_location location = ao_ancestor(accesses.at[0]->leaf, 0)->location;
    bool is_shaped = false;
    if (strides.n && ao_enabled_at(scop->options, AO_STRIDE, location)) {
        is_shaped = array->has_variable_strides = try_strides(scop, array, accesses, strides, true);
        if (!is_shaped)
            ao_refused_for(scop, AO_STRIDE, location, AO_REFUSE_ROWS_OVERLAP, array);
    } else if (!strides.n && (strides = constant_strides(scop, accesses)).n) {
        is_shaped = try_strides(scop, array, accesses, strides, are_rows(strides, accesses.at[0]));
    }
    if (!is_shaped)
        divide_addresses(scop, array, accesses, (ao_polys){0});
    AO_EACH (access, accesses)
        for (int d = 0; array->temporary && access->is_write && access->leaf->depth &&
                        access->subscripts && d < array->dimensions.n;
             d++)
            cover_subscript(scop, &array->dimensions.at[d].written, access, d);
}
