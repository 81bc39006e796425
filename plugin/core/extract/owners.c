/* Recognises Fortran's functions whose result owns its memory: an allocatable array, or a derived
   type with allocatable components. The caller passes a variable for the result, and frees what it
   finds there afterwards:

       f(&result, &a);   wrapper.data = &result;   sum = plus(&wrapper, &b);   free(result.data);

   An argument of `class` type goes through such a wrapper. A result of explicit shape differs only
   in that the caller allocates it. */
#include "extract/owners.h"

#include "support/allocators.h"

#include <string.h>

enum {
    MOST_INSNS = 360, /* gfortran spends a hundred on each reallocation on assignment */
    MOST_LOOPS = 12,
    MOST_COPIES = 3,
    MOST_USES = 400,
    MOST_WRAPPER_USES = 16
};

static bool is_first_argument(const struct ao_function *fn, int value)
{
    return fn->values[value].kind == AO_VALUE_ARGUMENT && fn->values[value].constant == 0;
}

static bool does_input_or_output(const struct ao_insn *call)
{
    return call->callee && !strncmp(call->callee, "_gfortran_st_", strlen("_gfortran_st_"));
}

enum ao_operator_role ao_classify_fortran_operator(const struct ao_function *fn, bool returns_array)
{
    if (fn->n_insns > MOST_INSNS || fn->n_loops > MOST_LOOPS + 1)
        return AO_NO_OPERATOR;
    bool allocates = false, hands_over = false, loops_load = false;
    for (const struct ao_insn *insn = fn->insns; insn < fn->insns + fn->n_insns; insn++) {
        bool in_loop = fn->blocks[insn->block].loop != 0;
        if (insn->op == AO_OP_CALL &&
            (does_input_or_output(insn) ||
             (in_loop && !(insn->flags & (AO_CALL_CONST | AO_CALL_ERRNO | AO_CALL_BUILTIN)))))
            return AO_NO_OPERATOR;
        allocates |= ao_allocation_of(fn, insn, &(struct ao_allocation){0});
        hands_over |= insn->op == AO_OP_STORE && insn->write->type.kind == AO_TYPE_POINTER &&
                      is_first_argument(fn, insn->write->base);
        hands_over |= insn->flags & AO_INSN_RETURN && insn->n_args &&
                      fn->values[insn->args[0]].kind == AO_VALUE_OBJECT;
        loops_load |= in_loop && insn->read;
    }
    return (allocates && hands_over) || (returns_array && fn->n_loops > 1) ? AO_MAKES_OWNER
           : loops_load                                                    ? AO_READS_ARRAYS
                                                                           : AO_NO_OPERATOR;
}

int ao_calls_of_argument(const struct ao_function *fn, int position)
{
    for (const struct ao_value *v = fn->values; v < fn->values + fn->n_values; v++) {
        if (v->kind != AO_VALUE_ARGUMENT || v->constant != position)
            continue;
        for (int i = 0; i < v->n_uses; i++) {
            const struct ao_insn *call = &fn->insns[v->uses[i]];
            int mentions = 0;
            for (int a = 0; a < call->n_args; a++)
                mentions += &fn->values[call->args[a]] == v;
            if (call->op != AO_OP_CALL || call->callee || call->flags & AO_CALL_OPAQUE ||
                mentions != 1 || &fn->values[call->args[call->n_args - 1]] != v)
                return 0;
        }
        return v->n_uses;
    }
    return 0;
}

static int local_at(const struct ao_function *fn, int pointer)
{
    int object =
        fn->values[pointer].kind == AO_VALUE_ADDRESS ? fn->values[pointer].object : pointer;
    return fn->values[object].is_local && fn->values[object].n_uses <= MOST_USES ? object : AO_NONE;
}

int ao_owner_made_by(const struct ao_function *fn, const struct ao_insn *call)
{
    return call->write    ? local_at(fn, call->write->base)
           : call->n_args ? local_at(fn, call->args[0])
                          : AO_NONE;
}

static bool is_freed(const struct ao_function *fn, int pointer, int copies)
{
    const struct ao_value *value = &fn->values[pointer];
    for (int i = 0; i < value->n_uses && value->n_uses <= MOST_COPIES * MOST_COPIES; i++) {
        const struct ao_insn *use = &fn->insns[value->uses[i]];
        if (use->op <= AO_OP_CONVERT && copies < MOST_COPIES &&
            is_freed(fn, use->result, copies + 1))
            return true;
    }
    for (int i = 0; i < value->n_uses && i < MOST_USES; i++)
        if (ao_released_pointer(&fn->insns[value->uses[i]]) == pointer)
            return true;
    return false;
}

/* Whether a pointer is loaded through `holder` after `maker`, and freed. */
static bool frees_member(const struct ao_function *fn, int holder, int maker)
{
    const struct ao_value *value = &fn->values[holder];
    for (int i = 0; i < value->n_uses && i < MOST_USES; i++) {
        const struct ao_insn *use = &fn->insns[value->uses[i]];
        if (value->uses[i] > maker && use->op == AO_OP_LOAD && is_freed(fn, use->result, 0))
            return true;
    }
    return false;
}

/* GCC finds the owner again in its wrapper, unless it knows that no callee changes that. */
static bool is_freed_through(const struct ao_function *fn, int wrapper, int maker)
{
    const struct ao_value *value = &fn->values[wrapper];
    for (int i = 0; i < value->n_uses && i < MOST_WRAPPER_USES; i++) {
        const struct ao_insn *use = &fn->insns[value->uses[i]];
        if (use->op == AO_OP_LOAD && frees_member(fn, use->result, maker))
            return true;
    }
    return false;
}

bool ao_owner_dies_here(const struct ao_function *fn, int owner, int maker)
{
    const struct ao_value *object = &fn->values[owner];
    for (int i = 0; i < object->n_uses; i++) {
        const struct ao_insn *use = &fn->insns[object->uses[i]];
        int wrapper = ao_wrapper_of(fn, owner, use);
        if (wrapper != AO_NONE && is_freed_through(fn, wrapper, maker))
            return true;
        if (use->op == AO_OP_STORE && use->n_args &&
            fn->values[use->args[0]].kind == AO_VALUE_RESULT && is_freed(fn, use->args[0], 0))
            return true;
    }
    return frees_member(fn, owner, maker);
}

int ao_wrapper_of(const struct ao_function *fn, int owner, const struct ao_insn *use)
{
    return use->op == AO_OP_STORE && use->n_args && local_at(fn, use->args[0]) == owner
               ? local_at(fn, use->write->base)
               : AO_NONE;
}
