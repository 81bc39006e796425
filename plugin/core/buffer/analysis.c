#include "buffer/analysis.h"

#include "buffer/library.h"
#include "support/allocators.h"

#include <string.h>

enum {
    STEPS_FOR_ANY_FUNCTION = 50000,
    STEPS_FOR_EACH_INSN = 200,
    MOST_COPIES = 64,
    DEEPEST_INVARIANT = 8
};

struct ao_marks ao_marks_new(struct ao_pool *pool, int count)
{
    return (struct ao_marks){AO_NEW(pool, int, count), 1};
}

enum ao_parameter_kind ao_parameter_kind_of(const struct ao_value *value)
{
    for (int position = 0; position < AO_SUMMARY_PARAMETERS; position++) {
        const void *handle;
        enum ao_parameter_kind kind = ao_host_parameter(position, &handle);
        if (kind == AO_PARAMETER_NONE || handle == value->handle)
            return kind;
    }
    return AO_PARAMETER_NONE;
}

bool ao_calls_builtin(const struct ao_insn *call, const char *name)
{
    return call->flags & AO_CALL_BUILTIN && !strcmp(call->callee, name);
}

static void take_on_callee(struct ao_analysis *analysis, struct ao_callee callee,
                           struct ao_call *call)
{
    if (callee.kind == AO_CALLEE_SUMMARISED) {
        /* Like malloc with its hooks, a wrapper is taken not to recurse when it fails. */
        call->calls_unknown = callee.summary->calls_unknown && !callee.summary->allocates;
        call->may_jump = callee.summary->may_jump;
        if (callee.summary->stack_bytes > analysis->stack_below)
            analysis->stack_below = callee.summary->stack_bytes;
    } else {
        call->calls_unknown = call->may_jump = true;
    }
    call->summary = callee.summary;
}

/* As where a message is printed on the way to `abort`, and a lost buffer no longer matters. */
static bool is_dead_end(const struct ao_function *fn, int block)
{
    return !fn->blocks[block].n_succs && fn->insns[fn->blocks[block].last].op == AO_OP_JUMP;
}

/* The summary of a call to qsort or the like is that of its comparator. */
static void describe_library_call(struct ao_analysis *analysis, const struct ao_insn *insn,
                                  struct ao_call *call)
{
    call->may_jump = ao_library_may_cancel(insn->callee) && !is_dead_end(analysis->fn, insn->block);
    int comparator = ao_library_comparator(call->shape);
    if (comparator >= insn->n_args)
        call->calls_unknown = call->may_jump = true;
    else if (comparator != AO_NONE)
        take_on_callee(analysis, ao_host_function_at(&analysis->fn->values[insn->args[comparator]]),
                       call);
}

static bool is_known_operation(const struct ao_insn *insn)
{
    return insn->flags & (AO_CALL_INTERNAL | AO_CALL_NEW | AO_CALL_DELETE) ||
           (insn->flags & AO_CALL_BUILTIN &&
            insn->flags & (AO_CALL_CONST | AO_CALL_PURE | AO_CALL_ERRNO));
}

static struct ao_call describe_call(struct ao_analysis *analysis, const struct ao_insn *insn)
{
    struct ao_call call = {0};
    struct ao_callee callee = {AO_CALLEE_UNKNOWN, NULL};
    if (!(insn->flags & AO_CALL_OPAQUE))
        callee = ao_host_callee(insn);
    if (callee.kind == AO_CALLEE_SYSTEM ||
        (callee.kind == AO_CALLEE_EXTERNAL && ao_library_is_runtime(insn->callee)))
        call.shape = ao_library_shape(insn->callee);
    if (call.shape)
        describe_library_call(analysis, insn, &call);
    else if (callee.kind == AO_CALLEE_SELF)
        call = (struct ao_call){.summary = analysis->own, .is_self = true};
    else if (!is_known_operation(insn))
        take_on_callee(analysis, callee, &call);
    /* A chain of calls that never return is too rare to cost every error path its buffers. */
    if (insn->flags & AO_CALL_NORETURN)
        call.calls_unknown = false;
    return call;
}

void ao_analysis_init(struct ao_analysis *analysis, const struct ao_function *fn,
                      const struct ao_options *options, const struct ao_summary *own)
{
    *analysis = (struct ao_analysis){.fn = fn, .options = options, .own = own};
    analysis->steps_left = STEPS_FOR_ANY_FUNCTION + (int64_t)STEPS_FOR_EACH_INSN * fn->n_insns;
    analysis->calls = AO_NEW(&analysis->pool, struct ao_call, fn->n_insns);
    analysis->walked = ao_marks_new(&analysis->pool, fn->n_insns);
    analysis->traced = ao_marks_new(&analysis->pool, fn->n_values);
    analysis->live = ao_marks_new(&analysis->pool, fn->n_blocks);
    for (int i = 0; i < fn->n_insns; i++)
        if (fn->insns[i].op == AO_OP_CALL) {
            analysis->calls[i] = describe_call(analysis, &fn->insns[i]);
            analysis->may_be_reentered |= ao_may_reenter(analysis, i);
        }
}

void ao_analysis_free(struct ao_analysis *analysis)
{
    ao_pool_free(&analysis->pool);
}

static bool is_copy(const struct ao_function *fn, const struct ao_value *value)
{
    if (value->kind != AO_VALUE_RESULT || value->def == AO_NONE)
        return false;
    const struct ao_insn *def = &fn->insns[value->def];
    return def->op == AO_OP_PHI ||
           (def->op == AO_OP_CONVERT && value->type.kind == AO_TYPE_POINTER &&
            fn->values[def->args[0]].type.kind == AO_TYPE_POINTER);
}

bool ao_trace_copies(struct ao_analysis *analysis, int value, ao_indices *sources, ao_indices *phis)
{
    const struct ao_function *fn = analysis->fn;
    int found[MOST_COPIES] = {value};
    int n_found = 1;
    ao_marks_clear(&analysis->traced);
    ao_marks_add(&analysis->traced, value);
    for (int next = 0; next < n_found; next++) {
        const struct ao_value *copy = &fn->values[found[next]];
        if (!is_copy(fn, copy)) {
            AO_PUSH(&analysis->pool, *sources, found[next]);
            continue;
        }
        const struct ao_insn *def = &fn->insns[copy->def];
        if (phis && def->op == AO_OP_PHI)
            AO_PUSH(&analysis->pool, *phis, copy->def);
        AO_EACH_USE (use, def) {
            if (n_found == MOST_COPIES)
                return false;
            if (ao_marks_add(&analysis->traced, use.value))
                found[n_found++] = use.value;
        }
    }
    return true;
}

static bool is_invariant(const struct ao_function *fn, int value, int loop, int depth)
{
    int def = fn->values[value].def;
    if (def == AO_NONE || !ao_insn_in_loop(fn, def, loop))
        return true;
    const struct ao_insn *insn = &fn->insns[def];
    if (depth == DEEPEST_INVARIANT || insn->op == AO_OP_PHI || insn->op > AO_OP_SELECT)
        return false;
    AO_EACH_USE (use, insn)
        if (!is_invariant(fn, use.value, loop, depth + 1))
            return false;
    return true;
}

bool ao_is_invariant_in(const struct ao_function *fn, int value, int loop)
{
    return is_invariant(fn, value, loop, 0);
}
