#include "buffer/arrays.h"

#include "support/allocators.h"

#include <string.h>

enum {
    MOST_ARRAYS = 32,
    PERCENT_REUSED = 90
};

static bool is_alloca(const struct ao_insn *insn)
{
    return insn->flags & AO_CALL_BUILTIN && !strncmp(insn->callee, "alloca", strlen("alloca"));
}

/* Collects the loop's stack operations; false unless it has arrays, in one scope at most. */
static bool survey(struct ao_analysis *analysis, struct ao_array_hoist *hoist)
{
    const struct ao_function *fn = analysis->fn;
    int first = fn->blocks[fn->loops[hoist->loop].header].first;
    int last = fn->blocks[fn->loops[hoist->loop].last_block].last;
    for (int i = first; i <= last; i++) {
        if (!ao_spend(analysis, 1))
            return false;
        if (is_alloca(&fn->insns[i]))
            AO_PUSH(&analysis->pool, hoist->allocas, i);
        else if (ao_calls_builtin(&fn->insns[i], "stack_restore"))
            AO_PUSH(&analysis->pool, hoist->restores, i);
        else if (ao_calls_builtin(&fn->insns[i], "stack_save") && hoist->save != AO_NONE)
            return false;
        else if (ao_calls_builtin(&fn->insns[i], "stack_save"))
            hoist->save = i;
    }
    return hoist->allocas.n > 0;
}

static bool restores_own_scope(struct ao_analysis *analysis, const struct ao_array_hoist *hoist)
{
    const struct ao_function *fn = analysis->fn;
    AO_EACH (restore, hoist->restores) {
        ao_indices sources = {0};
        if (hoist->save == AO_NONE ||
            !ao_trace_copies(analysis, fn->insns[restore].args[0], &sources, NULL) ||
            sources.n != 1 || fn->values[sources.at[0]].def != hoist->save)
            return false;
    }
    return true;
}

/* Each array is made at most once in its scope, and none excludes another. */
static bool arrays_are_in_line(const struct ao_function *fn, const struct ao_array_hoist *hoist)
{
    int previous = hoist->save;
    AO_EACH (call, hoist->allocas) {
        if (ao_block_of(fn, call)->loop != ao_block_of(fn, hoist->save)->loop || call < previous ||
            !ao_dominates(fn, fn->insns[previous].block, fn->insns[call].block))
            return false;
        previous = call;
    }
    return true;
}

/* Finds what takes stack of its own on the way to the array `target`. */
static bool passes_before_array(struct ao_walk *walk, int insn)
{
    const struct ao_call *call = &walk->analysis->calls[insn];
    if (call->summary || ao_may_reenter(walk->analysis, insn))
        AO_PUSH(&walk->analysis->pool, walk->found, insn);
    return insn != walk->target;
}

static bool passes_inside_scope(struct ao_walk *walk, int insn)
{
    return !ao_calls_builtin(&walk->analysis->fn->insns[insn], "stack_restore");
}

/* `starts` are the places where the loop is outside the scope. */
static bool are_inside_scope(struct ao_analysis *analysis, const struct ao_array_hoist *hoist,
                             ao_indices starts)
{
    struct ao_walk outside = {hoist->loop, passes_before_array, analysis, .target = hoist->save};
    if (!ao_walk_from(&outside, starts))
        return false;
    AO_EACH (call, hoist->allocas)
        if (ao_marks_has(&analysis->walked, call))
            return false;
    return true;
}

/* A scope opens before its arrays are declared, and they take no stack until then. */
static enum ao_refusal check_scope(struct ao_analysis *analysis, struct ao_array_hoist *hoist)
{
    const struct ao_function *fn = analysis->fn;
    int first = hoist->allocas.at[0];
    int last = hoist->allocas.at[hoist->allocas.n - 1];
    struct ao_walk before_last = {hoist->loop, passes_before_array, analysis, .target = last};
    struct ao_walk before_first = {hoist->loop, passes_before_array, analysis, .target = first};
    struct ao_walk inside = {hoist->loop, passes_inside_scope, analysis, .target = AO_NONE};
    ao_indices starts = {0};
    AO_PUSH(&analysis->pool, starts, fn->blocks[fn->loops[hoist->loop].header].first);
    AO_EACH (restore, hoist->restores)
        AO_PUSH(&analysis->pool, starts, restore + 1);
    if (!arrays_are_in_line(fn, hoist) || !are_inside_scope(analysis, hoist, starts) ||
        !ao_walk_from(&before_last, starts) || !ao_walk_from(&before_first, starts) ||
        !ao_walk_after(&inside, (ao_indices){&first, 1}) ||
        ao_marks_has(&analysis->walked, hoist->save) || ao_marks_has(&analysis->walked, first))
        return AO_REFUSE_ARRAY_SCOPES;
    AO_EACH (call, hoist->allocas)
        if (ao_block_of(fn, call)->is_irreducible)
            return AO_REFUSE_ARRAY_SCOPES;
    AO_EACH (exit, before_first.exits)
        if (ao_marks_has(&analysis->walked, fn->blocks[exit.from].last))
            return AO_REFUSE_ARRAY_SCOPES;
    hoist->exits = before_first.exits;
    return before_last.found.n ? AO_REFUSE_ARRAY_BEFORE_CALL : AO_NO_REFUSAL;
}

/* Without a scope, each iteration's memory lasts until the function returns. */
static enum ao_refusal check_unscoped(struct ao_analysis *analysis,
                                      const struct ao_array_hoist *hoist)
{
    AO_EACH (call, hoist->allocas) {
        struct ao_flow flow = ao_follow_buffer(analysis, call);
        if (flow.escape)
            return flow.escape;
        if (flow.is_held || ao_overlaps_itself(analysis, call, &flow))
            return AO_REFUSE_BUFFER_OVERLAPS;
    }
    return AO_NO_REFUSAL;
}

static enum ao_refusal plan_in_loop(struct ao_analysis *analysis, int loop,
                                    struct ao_array_hoist *hoist)
{
    const struct ao_function *fn = analysis->fn;
    *hoist = (struct ao_array_hoist){.loop = loop, .save = AO_NONE};
    if (!survey(analysis, hoist) || !restores_own_scope(analysis, hoist))
        return AO_REFUSE_ARRAY_SCOPES;
    AO_EACH (call, hoist->allocas) {
        if (!ao_is_invariant_in(fn, fn->insns[call].args[0], loop))
            return AO_REFUSE_ARRAY_SIZE_VARIES;
        if (fn->insns[call].result == AO_NONE ||
            !ao_enabled_at(analysis->options, AO_HOIST, fn->insns[call].location))
            return AO_REFUSE_ARRAY_SCOPES;
    }
    hoist->entries = ao_loop_entries(analysis, loop);
    return hoist->save == AO_NONE ? check_unscoped(analysis, hoist) : check_scope(analysis, hoist);
}

static enum ao_refusal plan_array(struct ao_analysis *analysis, const struct ao_frame *frame,
                                  int call, struct ao_array_hoist *hoist)
{
    const struct ao_function *fn = analysis->fn;
    if (frame->has_abnormal_flow)
        return AO_REFUSE_ABNORMAL_FLOW;
    if (frame->has_excess_precision)
        return AO_REFUSE_EXCESS_PRECISION;
    if (!ao_may_remove_allocations(analysis->options, fn->insns[call].location))
        return AO_REFUSE_OWN_ALLOCATOR;
    if (ao_block_of(fn, call)->is_cold && !analysis->options->unlimited_cost)
        return AO_REFUSE_BUFFER_COLD;
    enum ao_refusal refusal = plan_in_loop(analysis, ao_block_of(fn, call)->loop, hoist);
    for (struct ao_array_hoist wider;
         !refusal && fn->loops[hoist->loop].parent &&
         !plan_in_loop(analysis, fn->loops[hoist->loop].parent, &wider) &&
         wider.allocas.n == hoist->allocas.n;)
        *hoist = wider;
    return refusal;
}

static bool is_planned(const struct ao_function *fn, ao_array_hoists hoists, int call)
{
    AO_EACH (hoist, hoists)
        if (ao_insn_in_loop(fn, call, hoist.loop))
            return true;
    return false;
}

/* An inner loop's plan would clash with one for a loop around it. */
static bool contains_plan(const struct ao_function *fn, ao_array_hoists hoists, int loop)
{
    AO_EACH (hoist, hoists)
        if (ao_loop_contains(fn, loop, fn->loops[hoist.loop].header))
            return true;
    return false;
}

ao_array_hoists ao_plan_array_hoists(struct ao_analysis *analysis, const struct ao_frame *frame)
{
    const struct ao_function *fn = analysis->fn;
    ao_array_hoists hoists = {0};
    for (int call = 0; call < fn->n_insns; call++) {
        ao_location location = fn->insns[call].location;
        if (!is_alloca(&fn->insns[call]) || !ao_block_of(fn, call)->loop ||
            !ao_enabled_at(analysis->options, AO_HOIST, location) || is_planned(fn, hoists, call))
            continue;
        struct ao_array_hoist hoist;
        enum ao_refusal refusal = plan_array(analysis, frame, call, &hoist);
        if (!refusal && contains_plan(fn, hoists, hoist.loop))
            refusal = AO_REFUSE_ARRAY_SCOPES;
        if (!refusal && (hoists.n == MOST_ARRAYS || hoist.allocas.n > MOST_ARRAYS))
            refusal = AO_REFUSE_TOO_MANY_BUFFERS;
        if (refusal || !ao_budget_take()) {
            ao_remark_missed(AO_HOIST, (struct ao_subject){.location = location},
                             refusal ? refusal : AO_REFUSE_LIMIT_REACHED);
            continue;
        }
        AO_PUSH(&analysis->pool, hoists, hoist);
        AO_EACH (array, hoist.allocas)
            ao_remark_applied(AO_HOIST,
                              (struct ao_subject){.location = fn->insns[array].location,
                                                  .cited = fn->loops[hoist.loop].location},
                              false,
                              "the iterations of the loop at line %d share one array on the stack",
                              ao_location_line(fn->loops[hoist.loop].location));
    }
    return hoists;
}

static void emit_array(const struct ao_array_hoist *hoist, const struct ao_insn *call)
{
    ao_operand array = ao_edit_variable(ao_edit_null());
    for (int e = 0; e < hoist->entries.n; e++) {
        ao_edit_at_mark(hoist->entry_marks[e]);
        ao_edit_assign(array, ao_edit_null());
    }
    ao_edit_drop_independence(call);
    ao_edit_before(call);
    ao_edit_bypass(call, ao_edit_compare(AO_NE, array, ao_edit_null()), PERCENT_REUSED);
    ao_edit_end_bypass(call, array);
    ao_operand fresh = ao_edit_after(call);
    ao_edit_assign(array, fresh);
}

void ao_emit_array_hoist(struct ao_analysis *analysis, const struct ao_array_hoist *hoist)
{
    const struct ao_function *fn = analysis->fn;
    AO_EACH (call, hoist->allocas)
        emit_array(hoist, &fn->insns[call]);
    if (hoist->save == AO_NONE)
        return;
    ao_operand saved = ao_edit_variable(ao_edit_null());
    for (int e = 0; e < hoist->entries.n; e++) {
        ao_edit_at_mark(hoist->entry_marks[e]);
        ao_edit_assign(saved, ao_edit_save_stack());
    }
    for (int e = 0; e < hoist->exits.n; e++) {
        ao_edit_at_mark(hoist->exit_marks[e]);
        ao_edit_restore_stack(saved);
    }
    /* The scope's ends beyond the loop's other exits stay, and go back as far. */
    ao_edit_remove(&fn->insns[hoist->save], saved);
    AO_EACH (restore, hoist->restores)
        ao_edit_remove(&fn->insns[restore], NULL);
}
