/* Code for the operations of a leaf. */
#include "codegen/lowering.h"

static ao_label label_of(struct ao_lowering *lowering, struct ao_labels *known, int block)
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

static ao_operand lower_address(struct ao_lowering *lowering, const struct ao_access *access)
{
    const struct ao_row_table *table = access->array->table;
    if (!table)
        return ao_lower_poly(lowering, access->address, ao_build_pointer_type());
    ao_operand row = ao_lower_row(
        lowering, table,
        ao_lower_poly(lowering, ao_row_index(table, access->address), lowering->wide_type));
    return ao_build_binary(
        lowering->builder, AO_OP_ADD, row,
        ao_lower_poly(lowering, ao_row_offset(table, access->address), lowering->wide_type));
}

struct ao_memory ao_lower_memory(struct ao_lowering *lowering, const struct ao_access *access)
{
    ao_operand pointer = lower_address(lowering, access);
    AO_EACH (detour, access->detours)
        pointer = add_if_taken(lowering, &detour, pointer, detour.bytes);
    if (access->rolling)
        pointer = ao_build_binary(lowering->builder, AO_OP_ADD, pointer,
                                  rolling_offset(lowering, access));
    return (struct ao_memory){.pointer = pointer,
                              .type = access->type,
                              .like = access->ref,
                              .array = access->array->alias_class + 1,
                              .is_untyped = access->array->is_retyped,
                              .is_scratch = access->array->is_scratch};
}

const ao_operand *ao_pin_inputs(struct ao_lowering *lowering, const struct ao_operation *operation,
                                ao_operand *inputs)
{
    AO_EACH (input, operation->inputs)
        if (operation->is_pinned && input.type.kind != AO_TYPE_INTEGER && inputs[input_at])
            inputs[input_at] = ao_build_pinned(lowering->builder, inputs[input_at]);
    return inputs;
}

const ao_operand *ao_lower_inputs(struct ao_lowering *lowering,
                                  const struct ao_operation *operation)
{
    ao_operand *operands = AO_NEW(&lowering->scop->pool, ao_operand, operation->inputs.n + 1);
    AO_EACH (input, operation->inputs)
        operands[input_at] = ao_lower_input(lowering, input);
    return ao_pin_inputs(lowering, operation, operands);
}

static ao_operand lower_block_call(struct ao_lowering *lowering,
                                   const struct ao_operation *operation)
{
    ao_operand args[3];
    args[0] = ao_lower_memory(lowering, operation->write).pointer;
    args[1] = operation->read ? ao_lower_memory(lowering, operation->read).pointer
                              : ao_lower_input(lowering, operation->inputs.at[0]);
    args[2] = ao_lower_poly(lowering, operation->write->size, lowering->wide_type);
    return operation->insn == AO_NONE
               ? ao_build_library_call(lowering->builder, AO_LIBRARY_MEMMOVE, args)
               : ao_build_like(lowering->builder, operation->insn, args);
}

/* GCC would pack quiet comparisons of unrolled lanes into one that raises a flag for a NaN. */
static ao_operand compute(struct ao_lowering *lowering, int index, const ao_operand *inputs)
{
    const struct ao_insn *insn = &lowering->scop->fn->insns[index];
    ao_operand result = ao_build_like(lowering->builder, index, inputs);
    bool is_quiet_test = insn->op == AO_OP_COMPARE && insn->flags & AO_INSN_IS_QUIET &&
                         lowering->scop->fn->values[insn->result].type.kind == AO_TYPE_INTEGER;
    return is_quiet_test ? ao_build_opaque(lowering->builder, result) : result;
}

/* Returns the operation's result, if it has one. */
static ao_operand lower_effect(struct ao_lowering *lowering, const struct ao_operation *operation)
{
    struct ao_builder *builder = lowering->builder;
    if (operation->kind == AO_OPERATION_BLOCK)
        return lower_block_call(lowering, operation);
    const ao_operand *inputs = ao_lower_inputs(lowering, operation);
    struct ao_memory source =
        operation->read ? ao_lower_memory(lowering, operation->read) : (struct ao_memory){0};
    struct ao_memory target =
        operation->write ? ao_lower_memory(lowering, operation->write) : (struct ao_memory){0};
    switch (operation->kind) {
    case AO_OPERATION_COMPUTE:
        return compute(lowering, operation->insn, inputs);
    case AO_OPERATION_LOAD:
        return ao_build_load(builder, &source);
    case AO_OPERATION_STORE:
        ao_build_store(builder, &target, inputs[0]);
        return NULL;
    case AO_OPERATION_MOVE:
        ao_build_move(builder, &target, &source);
        return NULL;
    default:
        return operation->inputs.at[0].kind == AO_OPERAND_ZERO ? NULL : inputs[0];
    }
}

void ao_lower_operation(struct ao_lowering *lowering, const struct ao_operation *operation,
                        struct ao_labels *labels)
{
    struct ao_builder *builder = lowering->builder;
    if (operation->location)
        ao_build_at(builder, operation->location);
    if (operation->kind < AO_OPERATION_LABEL) {
        ao_operand result = lower_effect(lowering, operation);
        if (operation->result != AO_NONE)
            ao_build_assign(builder, ao_lower_variable(lowering, operation->result), result);
        return;
    }
    ao_label first = label_of(lowering, labels, operation->labels[0]);
    if (operation->kind == AO_OPERATION_LABEL) {
        ao_build_place(builder, first);
    } else if (operation->kind == AO_OPERATION_JUMP) {
        ao_build_jump(builder, first);
    } else {
        ao_label second = label_of(lowering, labels, operation->labels[1]);
        ao_build_branch_like(builder, operation->insn, ao_lower_inputs(lowering, operation), first,
                             second);
    }
}

void ao_lower_leaf(struct ao_lowering *lowering, const struct ao_node *leaf)
{
    struct ao_labels labels = {0};
    AO_EACH (operation, leaf->operations)
        ao_lower_operation(lowering, operation, &labels);
}
