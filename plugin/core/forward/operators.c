/* Finds expressions of array operators, such as `x + dt * k` on vectors, whose calls GCC would
   leave partly out of line: the operators, or the constructors in them. */
#include "affopt/operators.h"

#include "buffer/allocators.h"
#include "report/remarks.h"

enum {
    MOST_INSNS = 160,
    MOST_HELPER_INSNS = 24,
    MOST_LOOPS = 4
};

enum ao_operator_role ao_classify_operator(const struct ao_function *fn, bool returns_in_memory)
{
    if (fn->n_loops == 1)
        return fn->n_insns <= MOST_HELPER_INSNS ? AO_TINY_HELPER : AO_NO_OPERATOR;
    if (fn->n_insns > MOST_INSNS || fn->n_loops > MOST_LOOPS + 1)
        return AO_NO_OPERATOR;
    bool allocates = false, returns_pointer = false, loops_load = false, loops_store = false;
    for (const struct ao_insn *insn = fn->insns; insn < fn->insns + fn->n_insns; insn++) {
        struct ao_allocation allocation;
        bool in_loop = fn->blocks[insn->block].loop != 0;
        if (in_loop && insn->op == AO_OP_CALL && !(insn->flags & (AO_CALL_CONST | AO_CALL_ERRNO)))
            return AO_NO_OPERATOR;
        allocates |= ao_allocation_of(fn, insn, &allocation);
        returns_pointer |= insn->flags & AO_INSN_RETURN && insn->n_args &&
                           fn->values[insn->args[0]].type.kind == AO_TYPE_POINTER;
        loops_load |= in_loop && insn->read;
        loops_store |= in_loop && insn->write;
    }
    if (loops_store && (returns_in_memory || (allocates && returns_pointer)))
        return AO_MAKES_ARRAY;
    return loops_load ? AO_READS_ARRAYS : AO_NO_OPERATOR;
}

/* Whether the caller ends the array's life, by a destructor or by `free`. */
static bool dies_here(const struct ao_function *fn, const struct ao_value *array)
{
    for (int i = 0; i < array->n_uses; i++)
        if (ao_released_pointer(&fn->insns[array->uses[i]]) != AO_NONE)
            return true;
    return array->is_local;
}

static bool is_chained(const struct ao_value *array, int maker, const enum ao_operator_role *roles)
{
    for (int i = 0; i < array->n_uses; i++)
        if (array->uses[i] > maker && roles[array->uses[i]] >= AO_READS_ARRAYS)
            return true;
    return false;
}

void ao_choose_operator_calls(const struct ao_function *fn, const struct ao_options *options,
                              const enum ao_operator_role *roles, bool *chosen)
{
    for (int maker = 0; maker < fn->n_insns; maker++) {
        const struct ao_insn *call = &fn->insns[maker];
        int made = call->write ? call->write->base : call->result;
        if (roles[maker] != AO_MAKES_ARRAY || made == AO_NONE)
            continue;
        const struct ao_value *array = &fn->values[made];
        if (!dies_here(fn, array) || !is_chained(array, maker, roles) ||
            !ao_may_remove_allocations(options, call->location) ||
            !ao_enabled_at(options, AO_FORWARD, call->location) || !ao_budget_take())
            continue;
        for (int i = 0; i < array->n_uses; i++)
            chosen[array->uses[i]] |= roles[array->uses[i]] != AO_NO_OPERATOR;
        chosen[maker] = true;
        ao_remark_applied(AO_FORWARD, call->location, false,
                          "inlined the functions that make and read this temporary");
    }
}
