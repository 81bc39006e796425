/* GCC has turned copying and zeroing loops into memcpy and memset. This turns them back, in the
   model, with the element size and the rows that other loops use for the same arrays. */
#include "affopt/builder.h"
#include "extract/trace.h"
#include "model/assumptions.h"
#include "model/relations.h"

#include <string.h>

static bool is_in_block(const struct ao_access *access, const struct ao_operation *call)
{
    return access->array == call->write->array ||
           (call->read && access->array == call->read->array);
}

/* The most deeply nested plain access to an array of `call`. */
static const struct ao_access *find_model(struct ao_scop *scop, const struct ao_operation *call)
{
    ao_accesses accesses = ao_accesses_in(scop, scop->root, NULL);
    const struct ao_access *model = NULL;
    AO_EACH (access, accesses) {
        if (!is_in_block(access, call) || !access->leaf->depth ||
            access->operation->kind == AO_OPERATION_BLOCK)
            continue;
        int lead = !model ? 1 : !!access->array->temporary - !!model->array->temporary;
        if (lead > 0 || (lead == 0 && access->leaf->depth > model->leaf->depth))
            model = access;
    }
    return model;
}

/* The bytes that each new loop steps by: rows that divide the length, then elements. */
static ao_polys find_steps(struct ao_scop *scop, const struct ao_access *model, ao_poly length,
                           int depth)
{
    ao_polys steps = {0};
    for (int d = 0; d < model->leaf->depth - 1 && depth + steps.n + 1 < AO_MAX_DEPTH; d++) {
        ao_poly step = ao_poly_coefficient(model->address, d),
                count = ao_poly_exact_quotient(length, step);
        if (!ao_is_invariant(scop, step) || ao_poly_trend(step) <= 0 ||
            !ao_is_affine(scop, count) || ao_poly_equal(count, ao_number(scop, 1)) ||
            !ao_poly_exact_quotient(step, model->size) || ao_poly_equal(step, model->size))
            continue;
        AO_PUSH(&scop->pool, steps, step);
        length = step;
    }
    AO_PUSH(&scop->pool, steps, model->size);
    return steps;
}

static bool has_variable_rows(const struct ao_access *model)
{
    for (int d = 0; d < model->leaf->depth; d++)
        if (!ao_poly_is_constant(ao_poly_coefficient(model->address, d)))
            return true;
    return false;
}

/* A product of sizes that is not a number of rows would span rows, and spoil their subscripts. */
static ao_poly count_of(struct ao_scop *scop, ao_poly length, ao_poly step, bool within_a_row)
{
    ao_poly count = ao_poly_exact_quotient(length, step);
    if (!ao_is_affine(scop, count) && ao_poly_is_constant(step)) {
        count = ao_floor_quotient(scop, length, ao_poly_constant_term(step));
        if (!ao_assume_zero(scop, ao_poly_sub(length, ao_poly_mul(count, step)), AO_BECAUSE_RANGE))
            return NULL;
    }
    if (!ao_is_affine(scop, count) || (within_a_row && count->n && count->at[0].degree > 1))
        return NULL;
    return !ao_is_invariant(scop, count) || ao_assume_nonnegative(scop, count, AO_BECAUSE_RANGE)
               ? count
               : NULL;
}

static void add_element(struct ao_scop *scop, struct ao_node *loop, const struct ao_operation *call,
                        bool is_write, ao_poly offset, struct ao_input *value)
{
    struct ao_operation *operation = ao_copy_operation(scop, call);
    struct ao_access *access = is_write ? operation->write : operation->read;
    access->address = ao_poly_add(access->address, offset);
    access->size = ao_number(scop, value->type.bits / 8);
    access->type = value->type;
    operation->inputs.n = 0;
    if (is_write) {
        operation->kind = AO_OPERATION_STORE;
        operation->read = NULL;
        AO_PUSH(&scop->pool, operation->inputs, *value);
    } else {
        operation->kind = AO_OPERATION_LOAD;
        operation->write = NULL;
        operation->result = ao_new_variable(scop, value->type);
        *value = ao_variable_input(scop, operation->result);
    }
    struct ao_node place = *loop;
    place.parent = loop;
    place.depth++;
    ao_insert_child(scop, loop, loop->children.n, ao_new_leaf(scop, &place, operation));
}

static struct ao_node *new_loop(struct ao_scop *scop, const struct ao_node *call,
                                struct ao_node *parent, isl_set *outer, ao_poly count)
{
    struct ao_node *loop = ao_new_loop(scop, parent);
    loop->first_insn = loop->last_insn = call->first_insn;
    loop->block = call->block;
    loop->location = call->location;
    loop->block_call = (struct ao_node *)call;
    loop->last = ao_poly_offset(count, -1);
    ao_expect_long(scop, loop->last);
    loop->domain = ao_loop_domain(scop, outer, loop->depth, loop->last);
    return loop;
}

static bool can_spell_out(struct ao_scop *scop, const struct ao_node *leaf,
                          const struct ao_access *model)
{
    const struct ao_operation *call = leaf->operations.at[0];
    const struct ao_value *fill = &scop->fn->values[scop->fn->insns[call->insn].args[1]];
    int64_t size = model ? ao_poly_constant_term(model->size) : 0;
    if ((size != 1 && size != 2 && size != 4 && size != 8) || leaf->depth >= AO_MAX_DEPTH ||
        !(ao_is_affine(scop, call->write->size) || ao_is_invariant(scop, call->write->size)))
        return false;
    if (!call->read)
        return call->is_implicit_fill || (fill->kind == AO_VALUE_INTEGER && fill->constant == 0);
    /* Element by element is right only if source and target are apart. */
    return call->read->array != call->write->array &&
           ao_arrays_overlap(scop, call->read->array, call->write->array) != AO_OVERLAP_UNKNOWN;
}

static void spell_out(struct ao_scop *scop, struct ao_node *leaf)
{
    const struct ao_operation *call = leaf->operations.at[0];
    const struct ao_access *model = find_model(scop, call);
    if (!can_spell_out(scop, leaf, model))
        return;
    struct ao_assumptions saved = ao_save_assumptions(scop);
    ao_poly length = call->write->size, offset = ao_number(scop, 0);
    ao_polys steps = find_steps(scop, model, length, leaf->depth);
    struct ao_node *outermost = NULL, *loop = leaf->parent;
    AO_EACH (step, steps) {
        ao_poly count =
            count_of(scop, length, step, step_at == steps.n - 1 && has_variable_rows(model));
        if (!count) {
            ao_restore_assumptions(scop, saved);
            return;
        }
        struct ao_node *inner =
            new_loop(scop, leaf, loop, outermost ? loop->domain : leaf->domain, count);
        if (outermost)
            ao_insert_child(scop, loop, 0, inner);
        else
            outermost = inner;
        loop = inner;
        offset = ao_poly_add(offset, ao_poly_mul(step, ao_symbol_poly(scop, loop->depth)));
        length = step;
    }
    struct ao_input value = {AO_OPERAND_ZERO, AO_NONE, NULL,
                             ao_build_integer_type(8 * (int)ao_poly_constant_term(length), true)};
    if (call->read)
        add_element(scop, loop, call, false, offset, &value);
    add_element(scop, loop, call, true, offset, &value);
    leaf->parent->children.at[ao_child_index(leaf)] = outermost;
    if (call->read && !strcmp(scop->fn->insns[call->insn].callee, "memmove")) {
        ao_accesses accesses = ao_accesses_in(scop, loop, NULL);
        ao_require_no_alias(scop, accesses, accesses);
    }
}

/* calloc's zeros are stores like any other to a temporary that may shrink. */
static void add_implicit_fill(struct ao_scop *scop, struct ao_array *array)
{
    const struct ao_buffer *buffer = array->buffer;
    struct ao_operation *fill = ao_new_operation(scop, AO_OPERATION_BLOCK, buffer->allocation);
    struct ao_memref *ref = AO_NEW(&scop->pool, struct ao_memref, 1);
    fill->is_implicit_fill = true;
    ref->base = scop->fn->insns[buffer->allocation].result;
    fill->write = AO_NEW(&scop->pool, struct ao_access, 1);
    *fill->write = (struct ao_access){.array = array,
                                      .operation = fill,
                                      .is_write = true,
                                      .address = ao_symbol_poly(scop, array->base),
                                      .size = ao_resolve(scop, buffer->bytes),
                                      .ref = ref};
    struct ao_node place = {.first_insn = buffer->allocation,
                            .last_insn = buffer->allocation,
                            .location = fill->location,
                            .block = scop->fn->insns[buffer->allocation].block};
    place.domain = ao_traced(scop, place.block)->domain;
    int at = 0;
    while (scop->root->children.at[at]->first_insn < buffer->allocation)
        at++;
    struct ao_node *leaf = ao_new_leaf(scop, &place, fill);
    ao_insert_child(scop, scop->root, at, leaf);
    spell_out(scop, leaf);
    if (scop->root->children.at[at] == leaf)
        ao_remove_child(leaf);
}

void ao_spell_out_block_calls(struct ao_scop *scop)
{
    ao_nodes leaves = ao_leaves(scop, scop->root);
    /* Backwards, so that a copy of a copy finds a model in the later one. */
    for (int i = leaves.n - 1; i >= 0; i--)
        if (leaves.at[i]->operations.at[0]->kind == AO_OPERATION_BLOCK)
            spell_out(scop, leaves.at[i]);
    AO_EACH (array, scop->arrays)
        if (array->temporary && array->temporary->is_released && array->buffer->zeroes)
            add_implicit_fill(scop, array);
}
