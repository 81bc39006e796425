#include "model/context.h"

#include "model/relations.h"
#include "support/values.h"

#include <isl/mat.h>
#include <isl/space.h>
#include <isl/val.h>
#include <stdlib.h>

enum {
    FAR_BOUND = 1 << 24
};

struct ao_constraint {
    ao_poly nonnegative;
    int parameters[AO_MAX_TERMS]; /* of its terms but the constant */
    int n_parameters;
    ao_parameter_mask mask;
    ao_context rest;
};

typedef AO_LIST(ao_context) constraints;

/* Some constraints, sorted into the tightest bounds on single parameters, and all others. */
struct system {
    ao_parameter_mask mask;
    ao_context bounds[AO_MAX_PARAMETERS][2]; /* from below and from above; NULL for none */
    constraints links;
};

bool ao_is_far_bound(ao_poly p)
{
    return llabs(ao_poly_constant_term(p)) >= FAR_BOUND;
}

static ao_parameter_mask bit(int parameter)
{
    return (ao_parameter_mask)1 << parameter;
}

/* NULL if isl cannot hold it. */
static struct ao_constraint *new_constraint(struct ao_scop *scop, ao_poly p)
{
    if (!ao_is_invariant(scop, p) || !ao_meet_parameters(scop, p))
        return NULL;
    struct ao_constraint *constraint = AO_NEW(&scop->pool, struct ao_constraint, 1);
    constraint->nonnegative = p;
    for (int i = 0; i < p->n && p->at[i].degree; i++) {
        int parameter = ao_parameter_index(scop, p->at[i]);
        constraint->parameters[constraint->n_parameters++] = parameter;
        constraint->mask |= bit(parameter);
    }
    return constraint;
}

void ao_constrain(struct ao_scop *scop, ao_context *context, ao_poly nonnegative)
{
    struct ao_constraint *constraint = new_constraint(scop, nonnegative);
    if (!constraint)
        return;
    constraint->rest = *context;
    *context = constraint;
}

static int64_t constant_of(ao_context constraint)
{
    return ao_poly_constant_term(constraint->nonnegative);
}

static int64_t coefficient_of(ao_context constraint, int term)
{
    return constraint->nonnegative->at[term].coefficient;
}

static void add_to_system(struct ao_scop *scop, struct system *system, ao_context constraint)
{
    system->mask |= constraint->mask;
    if (constraint->n_parameters != 1 || llabs(coefficient_of(constraint, 0)) != 1) {
        AO_PUSH(&scop->pool, system->links, constraint);
        return;
    }
    ao_context *bound =
        &system->bounds[constraint->parameters[0]][coefficient_of(constraint, 0) < 0];
    if (!*bound || constant_of(constraint) < constant_of(*bound))
        *bound = constraint;
}

static struct system linked_to(struct ao_scop *scop, ao_context context,
                               ao_parameter_mask parameters, bool is_lean)
{
    for (ao_parameter_mask before = 0; before != parameters;) {
        before = parameters;
        for (ao_context each = context; each; each = each->rest, ao_charge(1))
            if (each->mask & parameters && !(is_lean && constant_of(each) >= FAR_BOUND))
                parameters |= each->mask;
    }
    struct system system = {0};
    for (ao_context each = context; each; each = each->rest)
        if (each->mask & parameters && !(is_lean && constant_of(each) >= FAR_BOUND))
            add_to_system(scop, &system, each);
    return system;
}

/* A row for each constraint: its constant, and then the coefficient of each parameter in `columns`.
 */
static isl_basic_set *set_of(struct ao_scop *scop, const struct system *system,
                             ao_parameter_mask columns, isl_space *space)
{
    constraints rows = {0};
    AO_EACH (link, system->links)
        AO_PUSH(&scop->pool, rows, link);
    for (int parameter = 0; parameter < AO_MAX_PARAMETERS; parameter++)
        for (int side = 0; side < 2; side++)
            if (system->bounds[parameter][side])
                AO_PUSH(&scop->pool, rows, system->bounds[parameter][side]);
    int width = 1 + __builtin_popcountll(columns);
    isl_mat *matrix = isl_mat_add_zero_rows(isl_mat_alloc(scop->ctx, 0, width), rows.n);
    AO_EACH (row, rows) {
        matrix = isl_mat_set_element_val(matrix, row_at, 0, ao_val_of(scop->ctx, constant_of(row)));
        for (int i = 0; i < row->n_parameters; i++)
            matrix = isl_mat_set_element_val(
                matrix, row_at, 1 + __builtin_popcountll(columns & (bit(row->parameters[i]) - 1)),
                ao_val_of(scop->ctx, coefficient_of(row, i)));
    }
    return isl_basic_set_from_constraint_matrices(space, isl_mat_alloc(scop->ctx, 0, width), matrix,
                                                  isl_dim_cst, isl_dim_param, isl_dim_set,
                                                  isl_dim_div);
}

/* The value of `constraint` where each parameter is at the bound that `corner` has its bit set for,
   the upper, or else at the lower. False if there is no such bound, or the value is too large. */
static bool value_at(const struct system *system, ao_context constraint, ao_parameter_mask corner,
                     int64_t *value)
{
    *value = constant_of(constraint);
    for (int i = 0; i < constraint->n_parameters; i++) {
        bool is_upper = corner & bit(constraint->parameters[i]);
        ao_context bound = system->bounds[constraint->parameters[i]][is_upper];
        int64_t term;
        if (!bound ||
            __builtin_mul_overflow(coefficient_of(constraint, i), constant_of(bound), &term) ||
            (is_upper ? __builtin_add_overflow(*value, term, value)
                      : __builtin_sub_overflow(*value, term, value)))
            return false;
    }
    return true;
}

static bool has_corner(const struct system *system, ao_parameter_mask corner)
{
    int64_t value;
    AO_EACH (link, system->links)
        if (!value_at(system, link, corner, &value) || value < 0)
            return false;
    return true;
}

bool ao_rules_out(struct ao_scop *scop, const ao_context *context, ao_poly nonnegative)
{
    ao_context question = new_constraint(scop, nonnegative);
    if (!question)
        return false;
    struct system system = linked_to(scop, *context, question->mask, false);
    ao_parameter_mask rising = 0;
    for (int i = 0; i < question->n_parameters; i++)
        rising |= coefficient_of(question, i) > 0 ? bit(question->parameters[i]) : 0;
    int64_t greatest;
    if (value_at(&system, question, rising, &greatest) &&
        (greatest < 0 || has_corner(&system, rising) ||
         has_corner(&system, rising | ~question->mask)))
        return greatest < 0;
    add_to_system(scop, &system, question);
    isl_space *space = isl_space_set_alloc(scop->ctx, 0, __builtin_popcountll(system.mask));
    return ao_is_empty(isl_set_from_basic_set(set_of(scop, &system, system.mask, space)));
}

ao_parameter_mask ao_parameters_in(isl_set *set)
{
    ao_parameter_mask parameters = 0;
    for (int i = 0; i < isl_set_dim(set, isl_dim_param); i++)
        if (isl_set_involves_dims(set, isl_dim_param, i, 1) == isl_bool_true)
            parameters |= bit(ao_parameter_of_name(isl_set_get_dim_name(set, isl_dim_param, i)));
    return parameters;
}

static isl_set *parameters_of(struct ao_scop *scop, struct system system)
{
    if (scop->parameters.n > AO_MAX_PARAMETERS)
        return NULL;
    isl_space *space = isl_space_params(ao_counter_space(scop, 0));
    return isl_set_from_basic_set(set_of(scop, &system, bit(scop->parameters.n) - 1, space));
}

isl_set *ao_context_on(struct ao_scop *scop, ao_context context, ao_parameter_mask parameters)
{
    return parameters_of(scop, linked_to(scop, context, parameters, false));
}

isl_set *ao_in_context(struct ao_scop *scop, isl_set *set)
{
    return isl_set_intersect_params(set, ao_context_on(scop, scop->context, ao_parameters_in(set)));
}

isl_set *ao_lean_context(struct ao_scop *scop, ao_parameter_mask parameters)
{
    if (!scop->lean.set || scop->lean.source != scop->context ||
        scop->lean.parameters != parameters)
        scop->lean = (struct ao_lean){
            scop->context, parameters,
            ao_keep(scop, parameters_of(scop, linked_to(scop, scop->context, parameters, true)))};
    return isl_set_copy(scop->lean.set);
}

isl_set *ao_in_lean_context(struct ao_scop *scop, isl_set *set)
{
    return isl_set_intersect_params(set, ao_lean_context(scop, ao_parameters_in(set)));
}

bool ao_are_equal(struct ao_scop *scop, isl_set *a, isl_set *b)
{
    if (a == b)
        return true;
    ao_parameter_mask parameters = ao_parameters_in(a) | ao_parameters_in(b);
    a = ao_keep(scop, isl_set_intersect_params(isl_set_copy(a), ao_lean_context(scop, parameters)));
    b = ao_keep(scop, isl_set_intersect_params(isl_set_copy(b), ao_lean_context(scop, parameters)));
    return isl_set_is_equal(a, b) == isl_bool_true;
}
