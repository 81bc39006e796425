/* Code for the statements of a leaf. */
#include "lower/lower.h"

struct labels {
    ao_ints blocks;
    AO_LIST(ao_label) labels;
};

static ao_label label_of(struct ao_lowering *lowering, struct labels *known, int block)
{
    AO_EACH (each, known->blocks)
        if (each == block)
            return known->labels.at[each_at];
    AO_PUSH(&lowering->scop->pool, known->blocks, block);
    AO_PUSH(&lowering->scop->pool, known->labels, ao_build_label(lowering->builder));
    return known->labels.at[known->labels.n - 1];
}

/* Adds `amount` in the iterations that take the detour. */
static ao_operand add_if_taken(struct ao_lowering *lowering, const struct ao_detour *detour,
                               ao_operand sum, ao_poly amount)
{
    struct ao_type type = lowering->wide_type;
    if (ao_poly_is_zero(amount))
        return sum;
    ao_operand pin = ao_lower_poly(lowering, detour->pin, type);
    ao_operand extra = ao_build_select(lowering->builder, pin, ao_build_integer(type, 0),
                                       ao_lower_poly(lowering, amount, type));
    return ao_build_binary(lowering->builder, AO_OP_ADD, sum, extra);
}

static ao_operand rolling_offset(struct ao_lowering *lowering, const struct ao_access *access)
{
    struct ao_type type = lowering->wide_type;
    bool masks = (access->window & (access->window - 1)) == 0;
    /* A multiple of the window keeps the dividend positive. */
    ao_poly position = ao_poly_offset(access->rolling, masks ? 0 : access->window << 28 << 16);
    ao_operand row = ao_lower_poly(lowering, position, type);
    AO_EACH (detour, access->detours)
        row = add_if_taken(lowering, &detour, row, detour.rows);
    ao_operand slot = ao_build_binary(lowering->builder, masks ? AO_OP_AND : AO_OP_MOD, row,
                                      ao_build_integer(type, access->window - masks));
    return ao_build_binary(lowering->builder, AO_OP_MUL, slot,
                           ao_lower_poly(lowering, access->rolling_stride, type));
}

static struct ao_memory memory_of(struct ao_lowering *lowering, const struct ao_access *access)
{
    ao_operand pointer = ao_lower_poly(lowering, access->address, ao_build_pointer_type());
    AO_EACH (detour, access->detours)
        pointer = add_if_taken(lowering, &detour, pointer, detour.bytes);
    if (access->rolling)
        pointer = ao_build_binary(lowering->builder, AO_OP_ADD, pointer,
                                  rolling_offset(lowering, access));
    return (struct ao_memory){pointer, access->type, access->ref, access->array->index + 1};
}

const ao_operand *ao_lower_inputs(struct ao_lowering *lowering,
                                  const struct ao_statement *statement)
{
    ao_operand *operands = AO_NEW(&lowering->scop->pool, ao_operand, statement->inputs.n + 1);
    AO_EACH (input, statement->inputs)
        operands[input_at] = ao_lower_input(lowering, input);
    return operands;
}

static ao_operand lower_block_call(struct ao_lowering *lowering,
                                   const struct ao_statement *statement)
{
    ao_operand args[3];
    args[0] = memory_of(lowering, statement->write).pointer;
    args[1] = statement->read ? memory_of(lowering, statement->read).pointer
                              : ao_lower_input(lowering, statement->inputs.at[0]);
    args[2] = ao_lower_poly(lowering, statement->write->size, lowering->wide_type);
    return statement->insn == AO_NONE
               ? ao_build_library_call(lowering->builder, AO_LIBRARY_MEMMOVE, args)
               : ao_build_like(lowering->builder, statement->insn, args);
}

/* Returns the statement's result, if it has one. */
static ao_operand lower_effect(struct ao_lowering *lowering, const struct ao_statement *statement)
{
    struct ao_builder *builder = lowering->builder;
    if (statement->kind == AO_STATEMENT_BLOCK)
        return lower_block_call(lowering, statement);
    const ao_operand *inputs = ao_lower_inputs(lowering, statement);
    struct ao_memory source =
        statement->read ? memory_of(lowering, statement->read) : (struct ao_memory){0};
    struct ao_memory target =
        statement->write ? memory_of(lowering, statement->write) : (struct ao_memory){0};
    switch (statement->kind) {
    case AO_STATEMENT_COMPUTE:
        return ao_build_like(builder, statement->insn, inputs);
    case AO_STATEMENT_LOAD:
        return ao_build_load(builder, &source);
    case AO_STATEMENT_STORE:
        ao_build_store(builder, &target, inputs[0]);
        return NULL;
    case AO_STATEMENT_MOVE:
        ao_build_move(builder, &target, &source);
        return NULL;
    default:
        return statement->inputs.at[0].kind == AO_OPERAND_ZERO ? NULL : inputs[0];
    }
}

void ao_lower_leaf(struct ao_lowering *lowering, const struct ao_node *leaf)
{
    struct ao_builder *builder = lowering->builder;
    struct labels labels = {0};
    AO_EACH (statement, leaf->statements) {
        if (statement->location)
            ao_build_at(builder, statement->location);
        if (statement->kind < AO_STATEMENT_LABEL) {
            ao_operand result = lower_effect(lowering, statement);
            if (statement->result != AO_NONE)
                ao_build_assign(builder, ao_lower_variable(lowering, statement->result), result);
            continue;
        }
        ao_label first = label_of(lowering, &labels, statement->labels[0]);
        if (statement->kind == AO_STATEMENT_LABEL) {
            ao_build_place(builder, first);
        } else if (statement->kind == AO_STATEMENT_JUMP) {
            ao_build_jump(builder, first);
        } else {
            ao_label second = label_of(lowering, &labels, statement->labels[1]);
            ao_build_branch_like(builder, statement->insn, ao_lower_inputs(lowering, statement),
                                 first, second);
        }
    }
}
