/* Code for what a kernel computes along its lanes' rows; see model/transposition.c.

   A vector is made of blocks of `steps` elements. Vector r holds, in its block b, the next `steps`
   iterations of lane b * steps + r. Transposing each block gives a vector for each iteration. */
#include "codegen/lowering.h"

struct rows {
    struct ao_lowering *lowering;
    const struct ao_lanes *lanes;
    int depth, steps;
    int64_t first_lane;
    ao_operand **values; /* for each variable, `steps` vectors */
};

static ao_operand *new_operands(const struct rows *rows, int count)
{
    return AO_NEW(&rows->lowering->scop->pool, ao_operand, count);
}

/* `count` elements, from `lane` on. Targets join only halves. */
static ao_operand load_blocks(const struct rows *rows, const struct ao_access *access, int lane,
                              int count)
{
    struct ao_lowering *lowering = rows->lowering;
    struct ao_type type = ao_build_vector_type(access->type, count);
    if (count > rows->steps) {
        ao_operand low = load_blocks(rows, access, lane, count / 2);
        return ao_build_join(lowering->builder, type, low,
                             load_blocks(rows, access, lane + count / 2, count / 2));
    }
    ao_set_lane(lowering, rows->depth, rows->first_lane + lane);
    struct ao_memory memory = ao_lower_memory(lowering, access);
    memory.type = type;
    return ao_build_load(lowering->builder, &memory);
}

static ao_operand compute(const struct rows *rows, const struct ao_operation *operation, int row)
{
    struct ao_lowering *lowering = rows->lowering;
    ao_operand *inputs = new_operands(rows, operation->inputs.n);
    AO_EACH (input, operation->inputs)
        inputs[input_at] =
            input.kind == AO_OPERAND_VARIABLE && rows->values[input.index]
                ? rows->values[input.index][row]
                : ao_broadcast(lowering, input.type, rows->lanes->count,
                               input.kind == AO_OPERAND_ZERO ? NULL
                                                             : ao_lower_input(lowering, input));
    return ao_build_vector_like(lowering->builder, operation->insn, rows->lanes->count, inputs);
}

/* Takes turns between the lower, or upper, halves of the blocks of `a` and `b`. */
static ao_operand interleave(const struct rows *rows, ao_operand a, ao_operand b, int half)
{
    int count = rows->lanes->count, steps = rows->steps;
    int *sources = AO_NEW(&rows->lowering->scop->pool, int, count);
    for (int i = 0; i < count; i++)
        sources[i] = i % 2 * count + i / steps * steps + half * steps / 2 + i % steps / 2;
    return ao_build_shuffle(rows->lowering->builder, a, b, sources);
}

static ao_operand *transpose(const struct rows *rows, ao_operand *vectors)
{
    for (int round = 1; round < rows->steps; round *= 2) {
        ao_operand *next = new_operands(rows, rows->steps);
        for (int i = 0; i < rows->steps; i++)
            next[i] = interleave(rows, vectors[i / 2], vectors[i / 2 + rows->steps / 2], i % 2);
        vectors = next;
    }
    return vectors;
}

ao_operand **ao_lower_rows(struct ao_lowering *lowering, const struct ao_kernel *kernel,
                           const struct ao_lanes *lanes,
                           const struct ao_transposition *transposition, int64_t first_lane)
{
    struct ao_scop *scop = lowering->scop;
    struct rows rows = {lowering,
                        lanes,
                        kernel->innermost->depth,
                        transposition->steps,
                        first_lane,
                        AO_NEW(&scop->pool, ao_operand *, scop->variables.n)};
    ao_operations operations = ao_operations_of(scop, kernel->body);
    AO_EACH (operation, operations) {
        if (!ao_runs_along(transposition, operation))
            continue;
        ao_operand *vectors = new_operands(&rows, rows.steps);
        if (operation->location)
            ao_build_at(lowering->builder, operation->location);
        for (int row = 0; row < rows.steps; row++)
            vectors[row] = row && !lanes->is_varying[operation->result] ? vectors[0]
                           : operation->read
                               ? load_blocks(&rows, operation->read, row, lanes->count)
                               : compute(&rows, operation, row);
        rows.values[operation->result] = vectors;
    }
    for (int v = 0; v < scop->variables.n; v++)
        rows.values[v] =
            rows.values[v] && lanes->is_varying[v] ? transpose(&rows, rows.values[v]) : NULL;
    return rows.values;
}
