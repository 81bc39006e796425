#include "model/relations.h"

#include "model/assumptions.h"
#include "model/context.h"
#include "support/values.h"

#include <isl/id.h>
#include <isl/ilp.h>
#include <isl/local_space.h>
#include <isl/space.h>
#include <isl/val.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FREE_HARDNESS = 4,
    UNRELATED_HARDNESS = 3
};

void ao_start_isl(struct ao_scop *scop, isl_ctx *ctx)
{
    scop->ctx = ctx;
    isl_ctx_reset_error(ctx);
    isl_ctx_reset_operations(ctx);
    isl_ctx_set_max_operations(ctx, AO_MAX_ISL_OPERATIONS);
}

static bool is_multiple(const struct ao_term *term)
{
    return term->degree == 1 && term->symbols[0] < AO_N_COUNTERS && llabs(term->coefficient) > 1;
}

/* As in 3i + 5j, where neither counter steps over whole rows of the other. */
static bool has_unrelated_multiples(ao_poly subscript)
{
    AO_EACH (a, *subscript)
        AO_EACH (b, *subscript)
            if (is_multiple(&a) && is_multiple(&b) && a.coefficient % b.coefficient &&
                b.coefficient % a.coefficient)
                return true;
    return false;
}

/* Counts the different multiples of counters in the stores to `array`, or in its loads. */
static int hardness(struct ao_scop *scop, const struct ao_array *array, bool of_stores)
{
    AO_LIST(struct ao_term) found = {0};
    bool are_unrelated = false;
    ao_accesses accesses = ao_accesses_in(scop, scop->root, array);
    AO_EACH (access, accesses) {
        int rank = access->is_write == of_stores && access->subscripts ? array->dimensions.n : 0;
        for (int d = 0; d < rank; d++) {
            are_unrelated |= has_unrelated_multiples(access->subscripts[d]);
            AO_EACH (term, *access->subscripts[d]) {
                bool is_new = is_multiple(&term);
                AO_EACH (other, found)
                    is_new &= other.coefficient != term.coefficient ||
                              other.symbols[0] != term.symbols[0];
                if (is_new)
                    AO_PUSH(&scop->pool, found, term);
            }
        }
    }
    return found.n + (are_unrelated ? UNRELATED_HARDNESS : 0);
}

/* isl counts a pivot as one operation, however large its table. Each multiple can add divisions to
   that table, a store's most, and a few make a pivot far slower. */
void ao_fit_quota_to_subscripts(struct ao_scop *scop)
{
    AO_EACH (array, scop->arrays) {
        unsigned long allowed = AO_MAX_ISL_OPERATIONS;
        int halvings = 2 * hardness(scop, array, true) + hardness(scop, array, false);
        for (int i = FREE_HARDNESS; i < halvings && allowed > 1; i++)
            allowed /= 2;
        if (allowed < isl_ctx_get_max_operations(scop->ctx))
            isl_ctx_set_max_operations(scop->ctx, allowed);
    }
}

void ao_stop_isl(struct ao_scop *scop)
{
    AO_EACH (set, scop->kept_sets)
        isl_set_free(set);
    scop->kept_sets.n = 0;
}

bool ao_isl_failed(const struct ao_scop *scop)
{
    return isl_ctx_last_error(scop->ctx) != isl_error_none;
}

isl_set *ao_keep(struct ao_scop *scop, isl_set *set)
{
    AO_PUSH(&scop->pool, scop->kept_sets, set);
    return set;
}

int ao_index_of_set(ao_sets sets, isl_set *set)
{
    int at = 0;
    while (at < sets.n && sets.at[at] != set)
        at++;
    return at;
}

static void constrain(struct ao_scop *scop, ao_poly nonnegative, bool is_fact)
{
    ao_constrain(scop, &scop->context, nonnegative);
    ao_constrain(scop, &scop->typical, nonnegative);
    if (is_fact)
        ao_constrain(scop, &scop->facts, nonnegative);
}

void ao_add_fact(struct ao_scop *scop, ao_poly nonnegative)
{
    constrain(scop, nonnegative, true);
}

/* Nothing is known of a new parameter, so isl need not be asked whether a bound holds or can. */
static void bound_new_parameter(struct ao_scop *scop, ao_poly room)
{
    struct ao_check *check = ao_add_check(scop, AO_CHECK_NONNEGATIVE, AO_BECAUSE_RANGE, room);
    check->is_affine = true;
    constrain(scop, room, false);
}

/* Tells isl what is known of a new parameter, and has the guard bound it if its type does not. */
static void describe_parameter(struct ao_scop *scop, ao_poly parameter)
{
    struct ao_symbol symbol = scop->symbols.at[parameter->at[0].symbols[0]];
    bool is_single = parameter->at[0].degree == 1;
    if (is_single && symbol.type.bits <= 32) {
        int64_t least, greatest;
        ao_symbol_range(&symbol, &least, &greatest);
        ao_add_fact(scop, ao_poly_offset(parameter, -least));
        ao_add_fact(scop, ao_poly_sub(ao_number(scop, greatest), parameter));
        return;
    }
    if (is_single && symbol.kind == AO_SYMBOL_QUOTIENT && ao_is_affine(scop, symbol.args.at[0])) {
        ao_poly rest = ao_poly_sub(ao_resolve(scop, symbol.args.at[0]),
                                   ao_poly_scale(parameter, symbol.divisor));
        if (ao_is_affine(scop, rest) && !ao_poly_is_constant(rest)) {
            ao_add_fact(scop, rest);
            ao_add_fact(scop, ao_poly_sub(ao_number(scop, symbol.divisor - 1), rest));
            return;
        }
    }
    for (int sign = -1; sign <= 1; sign += 2) {
        int checks = scop->checks.n;
        ao_poly room = ao_poly_offset(ao_poly_scale(parameter, sign), AO_LARGEST_PARAMETER);
        if (ao_poly_equal(ao_resolve(scop, room), room) && ao_is_invariant(scop, room))
            bound_new_parameter(scop, room);
        else if (!ao_assume_nonnegative(scop, room, AO_BECAUSE_RANGE))
            ao_fail(scop, AO_REFUSE_INDEX_WRAPS, AO_NONE);
        if (scop->checks.n > checks)
            scop->checks.at[checks].is_lax = true;
    }
}

int ao_parameter_index(struct ao_scop *scop, struct ao_term term)
{
    AO_EACH (parameter, scop->parameters)
        if (ao_term_same_symbols(&parameter, &term))
            return parameter_at;
    int index = scop->parameters.n;
    term.coefficient = 1;
    AO_PUSH(&scop->pool, scop->parameters, term);
    if (index >= AO_MAX_PARAMETERS) {
        ao_fail(scop, AO_REFUSE_REGION_TOO_LARGE, AO_NONE);
        isl_ctx_set_max_operations(scop->ctx, 1);
    }
    describe_parameter(scop, ao_poly_term(&scop->pool, term));
    return index;
}

static bool is_counter(const struct ao_term *term)
{
    return term->degree == 1 && term->symbols[0] < AO_N_COUNTERS;
}

bool ao_meet_parameters(struct ao_scop *scop, ao_poly p)
{
    if (!ao_is_affine(scop, p))
        return ao_fail(scop, AO_REFUSE_REGION_TOO_LARGE, AO_NONE);
    for (int i = 0; i < p->n; i++)
        if (p->at[i].degree && !is_counter(&p->at[i]))
            ao_parameter_index(scop, p->at[i]);
    return scop->parameters.n <= AO_MAX_PARAMETERS;
}

isl_space *ao_counter_space(struct ao_scop *scop, int depth)
{
    isl_space *space = isl_space_set_alloc(scop->ctx, scop->parameters.n, depth);
    for (int i = 0; i < scop->parameters.n; i++) {
        char name[16];
        snprintf(name, sizeof name, "p%d", i);
        space = isl_space_set_dim_id(space, isl_dim_param, i, isl_id_alloc(scop->ctx, name, NULL));
    }
    return space;
}

isl_aff *ao_aff(struct ao_scop *scop, ao_poly p, int depth)
{
    if (!ao_meet_parameters(scop, p))
        return NULL;
    isl_aff *aff =
        isl_aff_zero_on_domain(isl_local_space_from_space(ao_counter_space(scop, depth)));
    for (int i = 0; i < p->n; i++) {
        const struct ao_term *term = &p->at[i];
        isl_val *coefficient = ao_val_of(scop->ctx, term->coefficient);
        if (!term->degree)
            aff = isl_aff_set_constant_val(aff, coefficient);
        else if (is_counter(term))
            aff = isl_aff_set_coefficient_val(aff, isl_dim_in, term->symbols[0], coefficient);
        else
            aff = isl_aff_set_coefficient_val(aff, isl_dim_param, ao_parameter_index(scop, *term),
                                              coefficient);
    }
    return aff;
}

isl_set *ao_nonnegative_set(struct ao_scop *scop, ao_poly p, int depth)
{
    /* isl offers only the negative side of one function: p >= 0 where -p - 1 < 0. */
    return isl_set_from_basic_set(
        isl_aff_neg_basic_set(isl_aff_add_constant_si(isl_aff_neg(ao_aff(scop, p, depth)), -1)));
}

isl_multi_aff *ao_multi_aff(struct ao_scop *scop, const ao_poly *polys, int count, int depth)
{
    for (int i = 0; i < count; i++)
        ao_meet_parameters(scop, polys[i]);
    isl_aff_list *affs = isl_aff_list_alloc(scop->ctx, count);
    for (int i = 0; i < count; i++)
        affs = isl_aff_list_add(affs, ao_aff(scop, polys[i], depth));
    isl_space *space = isl_space_from_domain(ao_counter_space(scop, depth));
    return isl_multi_aff_from_aff_list(isl_space_add_dims(space, isl_dim_out, count), affs);
}

int ao_parameter_of_name(const char *name)
{
    return (int)strtol(name + 1, NULL, 10);
}

static ao_poly poly_of_name(struct ao_scop *scop, const char *name)
{
    int index = name ? ao_parameter_of_name(name) : scop->parameters.n;
    return index < scop->parameters.n ? ao_poly_term(&scop->pool, scop->parameters.at[index])
                                      : NULL;
}

static ao_poly poly_of_val(struct ao_scop *scop, isl_val *val)
{
    int64_t integer;
    return ao_val_to_integer(val, &integer) ? ao_number(scop, integer) : NULL;
}

ao_poly ao_poly_of_aff(struct ao_scop *scop, isl_aff *aff)
{
    ao_poly p = poly_of_val(scop, isl_aff_get_constant_val(aff));
    isl_space *space = isl_aff_get_domain_space(aff);
    for (int i = 0; i < isl_aff_dim(aff, isl_dim_div); i++)
        if (isl_aff_involves_dims(aff, isl_dim_div, i, 1) != isl_bool_false)
            p = NULL;
    for (int i = 0; i < isl_aff_dim(aff, isl_dim_in); i++)
        p = ao_poly_add(
            p, ao_poly_mul(poly_of_val(scop, isl_aff_get_coefficient_val(aff, isl_dim_in, i)),
                           ao_symbol_poly(scop, i)));
    for (int i = 0; i < isl_aff_dim(aff, isl_dim_param); i++) {
        ao_poly factor = poly_of_val(scop, isl_aff_get_coefficient_val(aff, isl_dim_param, i));
        if (!ao_poly_is_zero(factor))
            p = ao_poly_add(
                p, ao_poly_mul(factor, poly_of_name(
                                           scop, isl_space_get_dim_name(space, isl_dim_param, i))));
    }
    isl_space_free(space);
    isl_aff_free(aff);
    return p;
}

bool ao_is_empty(isl_set *set)
{
    bool is_empty = isl_set_is_empty(set) == isl_bool_true;
    isl_set_free(set);
    return is_empty;
}

int64_t ao_greatest(isl_set *set, int at)
{
    isl_val *most = isl_set_dim_max_val(set, at);
    int64_t greatest = INT64_MAX;
    if (isl_val_is_nan(most) == isl_bool_true || isl_val_is_neginfty(most) == isl_bool_true)
        greatest = INT64_MIN;
    ao_val_to_integer(most, &greatest);
    return greatest;
}

isl_map *ao_touched(struct ao_scop *scop, const struct ao_access *access)
{
    const struct ao_array *array = access->array;
    int rank = array->dimensions.n, depth = access->leaf->depth;
    isl_set *domain = isl_set_copy(access->leaf->domain);
    if (!access->subscripts)
        return isl_map_add_dims(isl_map_from_domain(domain), isl_dim_out, rank);
    isl_map *touched = isl_map_from_multi_aff(ao_multi_aff(scop, access->subscripts, rank, depth));
    int64_t units = ao_poly_constant_term(access->size) /
                    ao_poly_constant_term(array->dimensions.at[rank - 1].stride);
    if (units > 1) {
        isl_set *within = isl_set_universe(isl_space_range(isl_map_get_space(touched)));
        for (int d = 0; d < rank; d++) {
            within = isl_set_lower_bound_si(within, isl_dim_set, d, 0);
            within =
                isl_set_upper_bound_si(within, isl_dim_set, d, d < rank - 1 ? 0 : (int)units - 1);
        }
        isl_set *any = isl_set_universe(isl_space_domain(isl_map_get_space(touched)));
        touched = isl_map_sum(touched, isl_map_from_domain_and_range(any, within));
    }
    return isl_map_intersect_domain(touched, domain);
}

isl_map *ao_times(struct ao_scop *scop, const struct ao_node *leaf, int order)
{
    int deepest = 0;
    ao_nodes leaves = ao_leaves(scop, scop->root);
    AO_EACH (other, leaves)
        deepest = other->depth > deepest ? other->depth : deepest;
    int count = 2 * deepest + 2;
    ao_poly *time = AO_NEW(&scop->pool, ao_poly, count);
    for (int i = 0; i < count; i++)
        time[i] = ao_number(scop, i == count - 1 ? order : 0);
    for (const struct ao_node *node = leaf; node->parent; node = node->parent) {
        time[2 * (size_t)node->depth] = ao_number(scop, ao_child_index(node));
        if (node->is_loop)
            time[2 * node->depth + 1] = ao_symbol_poly(scop, node->depth);
    }
    return isl_map_from_multi_aff(ao_multi_aff(scop, time, count, leaf->depth));
}
