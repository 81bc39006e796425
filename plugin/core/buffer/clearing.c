#include "buffer/clearing.h"

#include "buffer/calls.h"

enum {
    DEEPEST_SIZE = 6
};

#define USUAL_SHARE 0.6

static const struct ao_insn *definition(const struct ao_function *fn, int value)
{
    return fn->values[value].def == AO_NONE ? NULL : &fn->insns[fn->values[value].def];
}

static int unconverted(const struct ao_function *fn, int value)
{
    for (const struct ao_insn *def; (def = definition(fn, value)) && def->op == AO_OP_CONVERT;)
        value = def->args[0];
    return value;
}

/* Only profit depends on this: a memset cannot be longer than its buffer. */
static bool look_equal(const struct ao_function *fn, int a, int b, int depth)
{
    a = unconverted(fn, a);
    b = unconverted(fn, b);
    if (a == b)
        return true;
    if (fn->values[a].kind == AO_VALUE_INTEGER && fn->values[b].kind == AO_VALUE_INTEGER)
        return fn->values[a].constant == fn->values[b].constant;
    const struct ao_insn *left = definition(fn, a);
    const struct ao_insn *right = definition(fn, b);
    if (!left || !right || left->op != right->op || left->op == AO_OP_PHI || left->op > AO_OP_SHR ||
        depth == DEEPEST_SIZE)
        return false;
    AO_EACH_USE (use, left)
        if (!look_equal(fn, use.value, right->args[use.position], depth + 1))
            return false;
    return true;
}

/* What may run between an allocation and its memset. */
struct interval {
    struct ao_analysis *analysis;
    int call, memset;
    bool is_shared; /* something there takes the buffer's address */
    bool may_write; /* something there may write to a buffer whose address was taken */
};

static bool may_write_new_memory(const struct ao_analysis *analysis, int index)
{
    const struct ao_insn *insn = &analysis->fn->insns[index];
    struct ao_request request;
    if (insn->op == AO_OP_OPAQUE ||
        (insn->op == AO_OP_CALL && !(insn->flags & (AO_CALL_CONST | AO_CALL_PURE)) &&
         !(insn->flags & AO_CALL_BUILTIN && ao_request_of(analysis, index, &request))))
        return true;
    return insn->write && (insn->write->is_irregular ||
                           analysis->fn->values[insn->write->base].kind == AO_VALUE_RESULT);
}

static bool clears(const struct ao_function *fn, const struct ao_insn *insn, int buffer)
{
    return ao_calls_builtin(insn, "memset") && insn->args[0] == buffer &&
           ao_is_null(&fn->values[insn->args[1]]);
}

static void note_insn(struct interval *interval, int index)
{
    const struct ao_function *fn = interval->analysis->fn;
    const struct ao_insn *insn = &fn->insns[index];
    if (clears(fn, insn, fn->insns[interval->call].result) && insn->result == AO_NONE)
        return;
    interval->may_write |= may_write_new_memory(interval->analysis, index);
    AO_EACH_USE (use, insn)
        interval->is_shared |= use.value == fn->insns[interval->call].result &&
                               insn->op != AO_OP_BRANCH && insn->op != AO_OP_COMPARE;
}

/* Walks back from the memset to the allocation, which dominates it. */
static bool is_untouched(struct interval *interval)
{
    struct ao_analysis *analysis = interval->analysis;
    const struct ao_function *fn = analysis->fn;
    ao_indices ends = {0};
    ao_marks_clear(&analysis->live);
    AO_PUSH(&analysis->pool, ends, interval->memset);
    for (int next = 0; next < ends.n; next++) {
        const struct ao_block *block = ao_block_of(fn, ends.at[next]);
        int insn = ends.at[next] - (next == 0);
        for (; insn >= block->first && insn != interval->call; insn--)
            note_insn(interval, insn);
        if (!ao_spend(analysis, 1 + ends.at[next] - insn) ||
            (interval->is_shared && interval->may_write))
            return false;
        for (int p = 0; insn < block->first && p < block->n_preds; p++)
            if (ao_marks_add(&analysis->live, block->preds[p]))
                AO_PUSH(&analysis->pool, ends, fn->blocks[block->preds[p]].last);
    }
    return true;
}

/* GCC leaves a malloc alone if other code may reach the buffer, and may run before the memset.
   Clearing it every time would then be a loss if the program seldom does. */
static bool is_seldom_wanted(const struct interval *interval)
{
    const struct ao_function *fn = interval->analysis->fn;
    int buffer = fn->insns[interval->call].result;
    if (!interval->may_write || ao_block_of(fn, interval->memset)->frequency >
                                    USUAL_SHARE * ao_block_of(fn, interval->call)->frequency)
        return false;
    for (int u = 0; u < fn->values[buffer].n_uses; u++) {
        const struct ao_insn *use = &fn->insns[fn->values[buffer].uses[u]];
        if (use->op == AO_OP_CALL && !clears(fn, use, buffer) && !ao_calls_builtin(use, "free"))
            return true;
    }
    return false;
}

ao_indices ao_find_clearings(struct ao_analysis *analysis, int call)
{
    const struct ao_function *fn = analysis->fn;
    const struct ao_insn *allocation = &fn->insns[call];
    bool is_calloc = ao_calls_builtin(allocation, "calloc");
    ao_indices found = {0};
    if (!(is_calloc || ao_calls_builtin(allocation, "malloc")) || allocation->result == AO_NONE)
        return found;
    const struct ao_value *buffer = &fn->values[allocation->result];
    for (int u = 0; u < buffer->n_uses && ao_spend(analysis, 1); u++) {
        const struct ao_insn *use = &fn->insns[buffer->uses[u]];
        struct interval interval = {analysis, call, buffer->uses[u], false, false};
        if (!clears(fn, use, allocation->result) || !is_untouched(&interval))
            continue;
        AO_PUSH(&analysis->pool, found, buffer->uses[u]);
        is_calloc = is_calloc || (look_equal(fn, allocation->args[0], use->args[2], 0) &&
                                  !is_seldom_wanted(&interval));
    }
    return is_calloc ? found : (ao_indices){0};
}
