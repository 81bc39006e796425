/* The code for the hoists that were planned. */
#include "buffer/hoist.h"

#include "buffer/calls.h"
#include "buffer/stack.h"

enum {
    PERCENT_REUSED = 90,
    PERCENT_IDLE_ON_EXIT = 50
};

struct hoist_code {
    const struct ao_hoist *hoist;
    ao_operand idle;     /* freed by the program but not released, or null */
    ao_operand latest;   /* the site's last result, or null */
    ao_operand capacity; /* of both */
};

ao_mark *ao_mark_edges(struct ao_analysis *analysis, ao_block_edges edges)
{
    const struct ao_block *blocks = analysis->fn->blocks;
    ao_mark *marks = AO_NEW(&analysis->pool, ao_mark, edges.n);
    for (int e = 0; e < edges.n; e++)
        marks[e] = ao_edit_mark_edge(&blocks[edges.at[e].from], &blocks[edges.at[e].to]);
    return marks;
}

static void emit_reset(const struct hoist_code *code)
{
    ao_edit_assign(code->idle, ao_edit_null());
    ao_edit_assign(code->latest, ao_edit_null());
}

static void emit_flush(const struct ao_function *fn, const struct hoist_code *code)
{
    ao_operand slot = code->hoist->site->slot.address;
    ao_operand is_idle = ao_edit_compare(AO_NE, code->idle, ao_edit_null());
    ao_edit_if(ao_emit_both(is_idle, slot ? ao_edit_compare(AO_NE, code->idle, slot) : NULL),
               PERCENT_IDLE_ON_EXIT);
    const struct ao_insn *release = &fn->insns[code->hoist->releases.at[0].call];
    ao_edit_release_like(release, code->idle, ao_is_sized_delete(release) ? code->capacity : NULL);
    emit_reset(code);
    ao_edit_end_if();
}

static void emit_reuse(const struct ao_analysis *analysis, const struct hoist_code *code,
                       struct ao_size_test test)
{
    const struct ao_insn *call = &analysis->fn->insns[code->hoist->site->call];
    ao_operand reuses = ao_emit_both(test.fits, ao_edit_compare(AO_NE, code->idle, ao_edit_null()));
    if (!code->hoist->always_fits)
        reuses = ao_emit_both(reuses, ao_edit_compare(code->hoist->needs_same_size ? AO_EQ : AO_LE,
                                                      test.bytes, code->capacity));
    ao_edit_bypass(call, reuses, PERCENT_REUSED);
    ao_edit_assign(code->latest, code->idle);
    ao_edit_assign(code->idle, ao_edit_null());
    ao_emit_filling(analysis, code->hoist->site, code->latest, test.bytes);
    ao_edit_end_bypass(call, code->latest);
}

static void emit_allocation(const struct ao_analysis *analysis, const struct hoist_code *code)
{
    const struct ao_insn *call = &analysis->fn->insns[code->hoist->site->call];
    ao_edit_drop_independence(call);
    ao_edit_before(call);
    struct ao_size_test test =
        ao_emit_size_test(analysis, code->hoist->site, code->hoist->most_bytes);
    emit_reuse(analysis, code, test);
    ao_edit_before(call);
    if (!code->hoist->always_fits)
        emit_flush(analysis->fn, code);
    /* A call that throws must not leave the address of a buffer that was freed unseen. */
    ao_edit_assign(code->latest, ao_edit_null());
    if (test.fits) {
        ao_edit_assign(code->capacity, ao_edit_size(0));
        ao_edit_if(test.fits, PERCENT_REUSED);
    }
    ao_edit_assign(code->capacity, test.bytes);
    if (test.fits)
        ao_edit_end_if();
    ao_operand fresh = ao_edit_after(call);
    ao_edit_assign(code->latest, fresh);
    if (code->hoist->site->slot.address)
        ao_emit_kept_slot(analysis, code->hoist->site);
}

static void emit_release(const struct ao_function *fn, const struct hoist_code *code,
                         struct ao_hoisted_release release)
{
    const struct ao_insn *call = &fn->insns[release.call];
    ao_edit_before(call);
    ao_operand pointer = ao_edit_value(&fn->values[call->args[0]]);
    if (!release.is_certain)
        ao_edit_bypass(call, ao_edit_compare(AO_EQ, pointer, code->latest), PERCENT_REUSED);
    ao_edit_assign(code->idle, pointer);
    if (release.is_certain)
        ao_edit_remove(call, NULL);
    else
        ao_edit_end_bypass(call, NULL);
}

static void emit_ways_in_and_out(const struct ao_function *fn, const struct hoist_code *code)
{
    const struct ao_hoist *hoist = code->hoist;
    for (int e = 0; e < hoist->entries.n; e++) {
        ao_edit_at_mark(hoist->entry_marks[e]);
        emit_reset(code);
    }
    for (int e = 0; e < hoist->exits.n; e++) {
        ao_edit_at_mark(hoist->exit_marks[e]);
        emit_flush(fn, code);
    }
    AO_EACH (insn, hoist->escapes) {
        ao_edit_before(&fn->insns[insn]);
        emit_flush(fn, code);
    }
}

void ao_emit_hoists(struct ao_analysis *analysis, ao_hoists hoists)
{
    struct hoist_code *codes = AO_NEW(&analysis->pool, struct hoist_code, hoists.n);
    for (int h = 0; h < hoists.n; h++) {
        codes[h].hoist = &hoists.at[h];
        codes[h].idle = ao_edit_variable(ao_edit_null());
        codes[h].latest = ao_edit_variable(ao_edit_null());
        codes[h].capacity = ao_edit_variable(ao_edit_size(0));
        emit_allocation(analysis, &codes[h]);
        AO_EACH (release, hoists.at[h].releases)
            emit_release(analysis->fn, &codes[h], release);
    }
    /* Last, so that a flush before another allocation is skipped along with that call. */
    for (int h = 0; h < hoists.n; h++)
        emit_ways_in_and_out(analysis->fn, &codes[h]);
}
