/* GCC deletes an allocation that is only freed, but not one that a PHI merges with a slot. A buffer
   can come to that after it was moved, as when its loops are unrolled completely.

       p = n <= sizeof slot ? slot : malloc(n);
       if (p != slot)                              =>    nothing
           free(p); */
#include "buffer/stack.h"
#include "support/allocators.h"

/* A test for null counts as a use: an impossible size must still fail. */
static bool is_unused(const struct ao_function *fn, const struct ao_flow *flow)
{
    AO_EACH (pointer, flow->values)
        for (int u = 0; u < fn->values[pointer].n_uses; u++) {
            const struct ao_insn *insn = &fn->insns[fn->values[pointer].uses[u]];
            bool compares = insn->op == AO_OP_COMPARE || insn->op == AO_OP_BRANCH;
            if (compares ? ao_is_null(&fn->values[insn->args[1]])
                         : insn->op != AO_OP_PHI && ao_released_pointer(insn) != pointer)
                return false;
        }
    return true;
}

static bool frees_nothing_else(struct ao_analysis *analysis, int call, const struct ao_flow *flow)
{
    const struct ao_function *fn = analysis->fn;
    ao_indices sources = {0};
    AO_EACH (release, flow->releases)
        if (!ao_trace_copies(analysis, fn->insns[release].args[0], &sources, NULL))
            return false;
    AO_EACH (source, sources) {
        const struct ao_value *value = &fn->values[source];
        if (value->def != call && !ao_is_null(value) && !ao_host_is_slot(value))
            return false;
    }
    return true;
}

void ao_delete_unused_buffers(const struct ao_function *fn, const struct ao_options *options)
{
    struct ao_analysis analysis;
    ao_analysis_init(&analysis, fn, options, NULL);
    ao_indices allocations = {0};
    ao_indices releases = {0};
    for (int call = 0; call < fn->n_insns; call++) {
        struct ao_allocation allocation;
        const struct ao_insn *insn = &fn->insns[call];
        if (!ao_allocation_of(fn, insn, &allocation) || !ao_host_gcc_deletes_unused(insn) ||
            !ao_may_remove_allocations(options, insn->location))
            continue;
        struct ao_flow flow = ao_follow_buffer(&analysis, call);
        if (flow.escape || !is_unused(fn, &flow) || !frees_nothing_else(&analysis, call, &flow))
            continue;
        AO_PUSH(&analysis.pool, allocations, call);
        AO_EACH (release, flow.releases)
            AO_PUSH(&analysis.pool, releases, release);
    }
    AO_EACH (release, releases)
        ao_edit_remove(&fn->insns[release], NULL);
    /* The address must only differ from all others. */
    AO_EACH (call, allocations)
        ao_edit_remove(&fn->insns[call], ao_edit_slot(AO_MALLOC_ALIGNMENT, AO_MALLOC_ALIGNMENT));
    ao_analysis_free(&analysis);
}
