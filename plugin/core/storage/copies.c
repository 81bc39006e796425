/* Finds the expression that a store copies, and repeats it where the copy is read. */
#include "storage/copies.h"

#include "model/relations.h"

enum {
    LONGEST_CHAIN = 4, /* of conversions */
    MOST_STEPS = 24
};

/* The one operation that sets `variable`, if it comes before `leaf` and under no branch on data.
   `*home` is then its leaf. */
static struct ao_operation *definition(struct ao_scop *scop, const struct ao_node *leaf,
                                       int variable, const struct ao_node **home)
{
    struct ao_operation *found = NULL;
    ao_nodes leaves = ao_leaves(scop, scop->root);
    bool is_before = true;
    AO_EACH (other, leaves) {
        is_before &= other != leaf;
        AO_EACH (operation, other->operations) {
            if (operation->result != variable)
                continue;
            if (found || !is_before || other->operations.at[0]->kind == AO_OPERATION_BRANCH)
                return NULL;
            found = operation;
            *home = other;
        }
    }
    return found;
}

static int step_of(const struct ao_copy *copy, struct ao_input input)
{
    AO_EACH (step, copy->steps)
        if (input.kind == AO_OPERAND_VARIABLE && step->result == input.index)
            return step_at;
    return AO_NONE;
}

static bool add_step(struct ao_scop *scop, struct ao_copy *copy, struct ao_operation *step)
{
    if (step->kind == AO_OPERATION_LOAD) {
        AO_PUSH(&scop->pool, copy->loads, step->read);
        if (step->read->array == copy->store->array ||
            ao_kinds(scop, step->read->address) & AO_SYMBOL_DATA)
            return false;
    } else if (step->kind == AO_OPERATION_ASSIGN ||
               scop->fn->insns[step->insn].op == AO_OP_CONVERT) {
        copy->conversions++;
    } else {
        copy->computes = true;
    }
    AO_PUSH(&scop->pool, copy->steps, step);
    return !step->sets_errno && copy->steps.n <= MOST_STEPS;
}

/* Adds the steps that give `input`. A variable that is set once comes from one SSA value, so in the
   loops around the store it is that of the same iteration. What is set outside all loops is still
   there for the reader. */
static bool add_steps(struct ao_scop *scop, struct ao_copy *copy, struct ao_input input,
                      const struct ao_node *user, int nesting)
{
    if (input.kind == AO_OPERAND_POLY) {
        copy->computes |= !ao_is_invariant(scop, input.poly);
        return !(ao_kinds(scop, input.poly) & (AO_SYMBOL_DATA | AO_SYMBOL_ALLOCATION));
    }
    if (input.kind != AO_OPERAND_VARIABLE || step_of(copy, input) != AO_NONE)
        return true;
    const struct ao_node *home = NULL;
    struct ao_operation *def = definition(scop, user, input.index, &home);
    if (!def || nesting > MOST_STEPS)
        return false;
    if (!home->depth)
        return true;
    if (home->parent != ao_ancestor(user->parent, home->depth - 1))
        return false;
    AO_EACH (operand, def->inputs)
        if (!add_steps(scop, copy, operand, user, nesting + 1))
            return false;
    return add_step(scop, copy, def);
}

bool ao_find_copy(struct ao_scop *scop, struct ao_access *store, struct ao_copy *copy)
{
    *copy = (struct ao_copy){.store = store};
    return store->operation->kind == AO_OPERATION_STORE && store->operation->inputs.n &&
           !store->is_conditional && store->subscripts &&
           add_steps(scop, copy, store->operation->inputs.at[0], store->leaf, 0) &&
           (copy->computes || copy->conversions <= LONGEST_CHAIN);
}

static isl_stat take_piece(isl_set *where, isl_multi_aff *piece, void *user)
{
    isl_set_free(where);
    *(isl_multi_aff **)user = piece;
    return isl_stat_ok;
}

ao_poly *ao_source_counters(struct ao_scop *scop, const struct ao_flow *flow)
{
    isl_map *back = isl_map_coalesce(isl_map_reverse(isl_set_unwrap(isl_set_copy(flow->pairs))));
    if (isl_map_is_single_valued(back) != isl_bool_true) {
        isl_map_free(back);
        return NULL;
    }
    isl_pw_multi_aff *pieces = isl_pw_multi_aff_coalesce(isl_pw_multi_aff_from_map(back));
    isl_multi_aff *map = NULL;
    if (isl_pw_multi_aff_n_piece(pieces) == 1)
        isl_pw_multi_aff_foreach_piece(pieces, take_piece, &map);
    isl_pw_multi_aff_free(pieces);
    ao_poly *counters = map ? ao_identity_counters(scop) : NULL;
    for (int d = 0; counters && d < flow->write->leaf->depth; d++)
        if (!(counters[d] = ao_poly_of_aff(scop, isl_multi_aff_get_aff(map, d))))
            counters = NULL;
    isl_multi_aff_free(map);
    return counters;
}

static struct ao_input insert_before(struct ao_scop *scop, const struct ao_access *read,
                                     struct ao_operation *operation, struct ao_type type)
{
    ao_operations *operations = &read->leaf->operations;
    int at = ao_order_in_leaf(read) / 2;
    AO_PUSH(&scop->pool, *operations, operation);
    for (int i = operations->n - 1; i > at; i--)
        operations->at[i] = operations->at[i - 1];
    operations->at[at] = operation;
    operation->result = ao_new_variable(scop, type);
    return ao_variable_input(scop, operation->result);
}

/* A copy of `model` for the reader's counters, on the `results` of the earlier steps. */
static struct ao_operation *repeat(struct ao_scop *scop, const struct ao_copy *copy,
                                   const struct ao_operation *model, const ao_poly *counters,
                                   const struct ao_input *results)
{
    struct ao_operation *operation = ao_copy_operation(scop, model);
    ao_compose_operation(scop, operation, counters, copy->store->leaf->depth);
    AO_EACH (input, model->inputs)
        if (step_of(copy, input) != AO_NONE)
            operation->inputs.at[input_at] = results[step_of(copy, input)];
    return operation;
}

void ao_redirect(struct ao_scop *scop, const struct ao_copy *copy, struct ao_access *read,
                 const ao_poly *counters)
{
    struct ao_input *results = AO_NEW(&scop->pool, struct ao_input, copy->steps.n);
    AO_EACH (model, copy->steps) {
        struct ao_operation *step = repeat(scop, copy, model, counters, results);
        struct ao_access *load = step->read;
        if (load) {
            load->leaf = read->leaf;
            load->is_conditional = read->is_conditional;
            /* What memcpy moved has no type until it is read. */
            if (!load->ref->handle && copy->steps.n == 1)
                load->type = read->type;
            ao_forget_flows(load->array);
        }
        results[model_at] =
            insert_before(scop, read, step, load ? load->type : scop->variables.at[model->result]);
    }
    struct ao_input value =
        repeat(scop, copy, copy->store->operation, counters, results)->inputs.at[0];
    read->operation->kind = AO_OPERATION_ASSIGN;
    read->operation->read = NULL;
    AO_PUSH(&scop->pool, read->operation->inputs, value);
    ao_keep_spelled_out(read->leaf);
}

isl_map *ao_happens_before(struct ao_scop *scop, const struct ao_access *a,
                           const struct ao_access *b)
{
    isl_map *first = ao_times(scop, a->leaf, ao_order_in_leaf(a));
    return isl_map_lex_lt_map(first, ao_times(scop, b->leaf, ao_order_in_leaf(b)));
}
