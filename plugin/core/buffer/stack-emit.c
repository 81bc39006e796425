/* The code for the slots that were planned. */
#include "buffer/stack.h"

#include "buffer/calls.h"

enum {
    PERCENT_FITTING = 90
};

struct slot_code {
    const struct ao_site *site;
    ao_operand address;
    ao_operand held;    /* from alloca: the address while the stack still has the slot */
    ao_operand is_used; /* if the slot needs a flag */
};

static struct slot_code declare_slot(const struct ao_analysis *analysis, const struct ao_site *site)
{
    struct slot_code code = {.site = site};
    if (site->slot.needs_flag)
        code.is_used = ao_edit_variable(ao_edit_size(0));
    if (analysis->may_be_reentered) {
        code.address = ao_edit_variable(ao_edit_null());
        code.held = ao_edit_variable(ao_edit_null());
    } else {
        ao_edit_at_entry();
        code.address =
            ao_edit_disguise(ao_edit_slot(site->slot.bytes, ao_slot_alignment(&site->request)),
                             &analysis->fn->insns[site->call]);
    }
    return code;
}

static void take_from_alloca(const struct slot_code *code, const struct ao_insn *call,
                             ao_operand fits)
{
    ao_edit_if(ao_emit_both(fits, ao_edit_compare(AO_EQ, code->held, ao_edit_null())),
               PERCENT_FITTING);
    ao_edit_assign(code->address, ao_edit_disguise(ao_edit_alloca(code->site->slot.bytes), call));
    ao_edit_assign(code->held, code->address);
    ao_edit_end_if();
}

static void emit_allocation(const struct ao_analysis *analysis, const struct slot_code *code)
{
    const struct ao_insn *call = &analysis->fn->insns[code->site->call];
    ao_edit_drop_independence(call);
    ao_edit_before(call);
    struct ao_size_test test = ao_emit_size_test(analysis, code->site, code->site->slot.bytes);
    if (code->is_used)
        test.fits = ao_emit_both(test.fits, ao_edit_compare(AO_EQ, code->is_used, ao_edit_size(0)));
    if (code->held)
        take_from_alloca(code, call, test.fits);
    if (test.fits)
        ao_edit_bypass(call, test.fits, PERCENT_FITTING);
    if (code->is_used)
        ao_edit_assign(code->is_used, ao_edit_size(1));
    ao_emit_filling(analysis, code->site, code->address, test.bytes);
    if (test.fits)
        ao_edit_end_bypass(call, code->address);
    else
        ao_edit_remove(call, code->address);
}

void ao_emit_kept_slot(const struct ao_analysis *analysis, const struct ao_site *site)
{
    emit_allocation(analysis, &(struct slot_code){.site = site, .address = site->slot.address});
}

static bool is_kept(const struct ao_slot *slot, int release)
{
    AO_EACH (kept, slot->kept_releases)
        if (kept == release)
            return true;
    return false;
}

static bool never_reaches_heap(struct ao_analysis *analysis, struct ao_sites sites, int pointer)
{
    ao_indices sources = {0};
    if (!ao_trace_copies(analysis, pointer, &sources, NULL))
        return false;
    AO_EACH (source, sources) {
        const struct ao_value *value = &analysis->fn->values[source];
        const struct ao_site *site = value->def == AO_NONE ? NULL : sites.by_insn[value->def];
        if (site ? !ao_site_leaves_heap(site) : !ao_is_null(value))
            return false;
    }
    return true;
}

static void skip_release(const struct ao_function *fn, const struct slot_code *code, int insn,
                         const struct ao_release *release)
{
    ao_edit_before(&fn->insns[insn]);
    ao_operand pointer = ao_edit_value(&fn->values[release->pointer]);
    if (release->is_held)
        pointer = ao_edit_load_pointer(pointer, release->offset);
    ao_edit_bypass(&fn->insns[insn], ao_edit_compare(AO_EQ, pointer, code->address),
                   PERCENT_FITTING);
    if (code->is_used)
        ao_edit_assign(code->is_used, ao_edit_size(0));
    ao_edit_end_bypass(&fn->insns[insn], NULL);
}

static void emit_releases(struct ao_analysis *analysis, struct ao_sites sites,
                          const struct slot_code *code, struct ao_marks *removed)
{
    AO_EACH (insn, code->site->flow.releases) {
        if (is_kept(&code->site->slot, insn))
            continue;
        struct ao_release release;
        ao_release_of(analysis, insn, &release);
        if (release.is_held || !never_reaches_heap(analysis, sites, release.pointer))
            skip_release(analysis->fn, code, insn, &release);
        else if (ao_marks_add(removed, insn))
            ao_edit_remove(&analysis->fn->insns[insn], NULL);
    }
}

/* No slot is needed across a call that may re-enter, so each such call can give back all. */
static void emit_restores(struct ao_analysis *analysis, const struct slot_code *codes, int count)
{
    ao_indices calls = {0};
    for (int c = 0; c < count; c++)
        AO_PUSH(&analysis->pool, calls, codes[c].site->call);
    ao_indices reentries = ao_first_reentries(analysis, calls);
    ao_edit_at_entry();
    ao_operand saved = ao_edit_save_stack();
    AO_EACH (call, reentries) {
        ao_edit_before(&analysis->fn->insns[call]);
        ao_edit_restore_stack(saved);
        for (int c = 0; c < count; c++)
            ao_edit_assign(codes[c].held, ao_edit_null());
    }
}

void ao_emit_stack(struct ao_analysis *analysis, struct ao_sites sites)
{
    AO_LIST(struct slot_code) codes = {0};
    for (int s = 0; s < sites.n; s++)
        if (sites.at[s].slot.bytes)
            AO_PUSH(&analysis->pool, codes, declare_slot(analysis, &sites.at[s]));
    if (!codes.n)
        return;
    if (analysis->may_be_reentered)
        emit_restores(analysis, codes.at, codes.n);
    else
        ao_edit_forbid_tail_calls();
    struct ao_marks removed = ao_marks_new(&analysis->pool, analysis->fn->n_insns);
    AO_EACH (code, codes) {
        if (code.site->slot.kept_releases.n)
            sites.by_insn[code.site->call]->slot.address = code.address;
        else
            emit_allocation(analysis, &code);
        emit_releases(analysis, sites, &code, &removed);
    }
}
