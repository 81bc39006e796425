/* Finds the cause of a failure in the user's terms. To the model, `start[i]` and `min(i, j)` are
   alike: both are data. */
#include "extract/trace.h"

enum {
    MOST_STEPS_BACK = 200
};

/* Whether `value` comes from a load or a call that gives something new in each iteration. */
static bool comes_from_memory(struct ao_scop *scop, int value, ao_ints *seen)
{
    if (!ao_defined_on_path(scop, value) || ao_has_item(*seen, value))
        return false;
    AO_PUSH(&scop->pool, *seen, value);
    const struct ao_insn *insn = &scop->fn->insns[scop->fn->values[value].def];
    if (insn->op == AO_OP_LOAD || insn->op == AO_OP_CALL || seen->n > MOST_STEPS_BACK)
        return ao_kinds(scop, ao_evaluate(scop, value, insn->block).poly) & AO_SYMBOL_DATA;
    for (int i = 0; i < insn->n_args; i++)
        if (comes_from_memory(scop, insn->args[i], seen))
            return true;
    return false;
}

static bool steps_counter(const struct ao_function *fn, int loop, const struct ao_insn *insn)
{
    for (int i = 0; insn->op != AO_OP_PHI && i < insn->n_args; i++) {
        const struct ao_value *arg = &fn->values[insn->args[i]];
        if (arg->kind == AO_VALUE_RESULT && fn->insns[arg->def].op == AO_OP_PHI &&
            fn->insns[arg->def].block == fn->loops[loop].header)
            return true;
    }
    return false;
}

enum ao_refusal ao_why_uncounted(struct ao_scop *scop, int loop)
{
    const struct ao_function *fn = scop->fn;
    const struct ao_insn *test = &fn->insns[fn->blocks[scop->survey->loops[loop].exit_block].last];
    ao_ints seen = {0};
    if (comes_from_memory(scop, test->args[0], &seen) ||
        comes_from_memory(scop, test->args[1], &seen))
        return AO_REFUSE_LOOP_BOUND;
    AO_EACH (value, seen)
        if (steps_counter(fn, loop, &fn->insns[fn->values[value].def]))
            return AO_REFUSE_NOT_LINEAR;
    /* With no counter at all, as in `while (*busy)`. */
    return AO_REFUSE_LOOP_BOUND;
}

enum ao_refusal ao_why_data_decide(struct ao_scop *scop, int block)
{
    const struct ao_function *fn = scop->fn;
    const struct ao_block *b = &fn->blocks[block];
    enum ao_way way = ao_traced(scop, block)->way;
    if (!ao_depth_of(scop, block) || !ao_loop_contains(fn, b->loop, b->succs[!way]))
        return AO_REFUSE_LOOP_CONTROL;
    const struct ao_block *next = &fn->blocks[b->succs[way]];
    int header = next->n_succs == 1 ? next->succs[0] : AO_NONE;
    bool guards_loop = header > block && ao_is_loop_header(fn, header) && ao_on_path(scop, header);
    if (!guards_loop || ao_is_affine(scop, ao_last_iteration(scop, fn->blocks[header].loop).poly))
        return AO_REFUSE_LOOP_CONDITIONAL;
    return ao_why_uncounted(scop, fn->blocks[header].loop) == AO_REFUSE_NOT_LINEAR
               ? AO_REFUSE_NOT_LINEAR
               : AO_REFUSE_INNER_BOUND;
}

enum ao_refusal ao_why_no_base(struct ao_scop *scop, ao_poly address)
{
    const struct ao_function *fn = scop->fn;
    ao_ints symbols = ao_symbols_under(scop, address);
    AO_EACH (index, symbols) {
        const struct ao_symbol *symbol = &scop->symbols.at[index];
        if (symbol->kind != AO_SYMBOL_DATA || symbol->type.kind != AO_TYPE_POINTER)
            continue;
        const struct ao_insn *def = &fn->insns[fn->values[symbol->value].def];
        if (def->op == AO_OP_LOAD && ao_in_data_arm(scop, def->block))
            return AO_REFUSE_POINTER_CONDITIONAL;
    }
    return AO_REFUSE_ADDRESS_UNKNOWN;
}
