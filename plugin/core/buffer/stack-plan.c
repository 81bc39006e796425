/* Which buffers move to the stack, and how much of it each gets. */
#include "buffer/stack.h"

#include "buffer/calls.h"
#include "buffer/scratch.h"
#include "support/allocators.h"

#include <inttypes.h>

enum {
    MOST_SLOTS = 64,
    MOST_RELEASES = 256, /* each may need a test for each slot */
    MOST_ALIGNMENT = 256,
    /* Whatever the user's limits are. A slot for an unknown size is mostly waste. */
    LARGEST_FRAME = 1 << 20,
    LARGEST_GUARDED_SLOT = 1 << 16,
    /* A guard for less than the first hardly ever holds; the second is the least fair share. */
    SMALLEST_GUARDED_SLOT = 64,
    USUAL_GUARDED_SLOT = 256,
    /* Of frame-limit, for a whole chain of calls. */
    FRAMES_IN_CHAIN = 2,
    /* Saved registers, outgoing arguments and the canary. */
    FRAME_OVERHEAD = 128
};

struct planner {
    struct ao_analysis *analysis;
    const struct ao_frame *frame;
    uint64_t room;
    enum ao_refusal cause_if_full;
    enum ao_refusal cause_without_alloca;
    int n_slots, n_releases;
    /* Of the legal sites that have yet to be given a slot. */
    uint64_t bounded_bytes;
    int n_unbounded;
};

static uint64_t less_or_zero(uint64_t from, uint64_t taken)
{
    return from > taken ? from - taken : 0;
}

/* Spills are not known yet, so only half of what seems free is taken. */
static uint64_t room_under_warning(const struct planner *planner)
{
    uint64_t spills = (uint64_t)planner->analysis->fn->n_insns / 2;
    return less_or_zero(planner->frame->warning_bytes,
                        planner->frame->variable_bytes + FRAME_OVERHEAD + spills) /
           2;
}

static void limit_room(struct planner *planner, uint64_t room, enum ao_refusal cause)
{
    if (room >= planner->room)
        return;
    planner->room = room;
    planner->cause_if_full = cause;
}

static void measure_room(struct planner *planner)
{
    const struct ao_options *options = planner->analysis->options;
    planner->room = ao_smaller_size(options->frame_limit, LARGEST_FRAME);
    planner->cause_if_full = AO_REFUSE_FRAME_FULL;
    limit_room(planner,
               less_or_zero(FRAMES_IN_CHAIN * planner->room, planner->analysis->stack_below),
               AO_REFUSE_CHAIN_FULL);
    planner->room = less_or_zero(planner->room, planner->frame->scratch_bytes);
    limit_room(planner, room_under_warning(planner), AO_REFUSE_FRAME_WARNING);
    limit_room(planner, planner->frame->object_warning_bytes, AO_REFUSE_FRAME_WARNING);
}

static int phi_of(const struct ao_function *fn, int from, int to, int value)
{
    const struct ao_block *block = &fn->blocks[to];
    for (int i = block->first; fn->insns[i].op == AO_OP_PHI; i++)
        for (int p = 0; p < block->n_preds; p++)
            if (block->preds[p] == from && fn->insns[i].args[p] == value)
                return fn->insns[i].result;
    return value;
}

/* Whether GCC may turn `call` into a jump: the function then only returns its result, if any. */
static bool is_tail_call(struct ao_analysis *analysis, int call)
{
    const struct ao_function *fn = analysis->fn;
    int result = fn->insns[call].result;
    for (int at = call + 1; ao_spend(analysis, 1); at++) {
        const struct ao_insn *insn = &fn->insns[at];
        const struct ao_block *block = ao_block_of(fn, at);
        if (insn->flags & AO_INSN_RETURN)
            return !insn->n_args || insn->args[0] == result || fn->insns[call].write;
        if (insn->op == AO_OP_JUMP && block->n_succs == 1 && block->succs[0] > insn->block) {
            result = phi_of(fn, insn->block, block->succs[0], result);
            at = fn->blocks[block->succs[0]].first - 1;
        } else if (insn->op == AO_OP_CONVERT && insn->args[0] == result) {
            result = insn->result;
        } else if (insn->op > AO_OP_PURE && insn->op != AO_OP_CLOBBER) {
            return false;
        }
    }
    return true;
}

/* As in `return fail("no input", 1)`: constants alone, one of them a text. */
static bool reports_error(const struct ao_function *fn, const struct ao_insn *call)
{
    bool has_text = false;
    AO_EACH_USE (use, call) {
        const struct ao_value *argument = &fn->values[use.value];
        if (argument->kind != AO_VALUE_INTEGER && argument->kind != AO_VALUE_ADDRESS)
            return false;
        has_text |= ao_host_string(argument) != NULL;
    }
    return has_text;
}

/* The frame must then outlive the call, as with each argument that Fortran passes by reference,
   unless GCC can see that the callee makes no use of it. */
static bool passes_local(const struct ao_function *fn, const struct ao_insn *call)
{
    for (int i = 0; i < call->n_args; i++) {
        const struct ao_value *argument = &fn->values[call->args[i]];
        if (argument->kind == AO_VALUE_ADDRESS && argument->type.kind == AO_TYPE_POINTER &&
            fn->values[argument->object].is_local)
            return true;
    }
    return false;
}

static bool may_close_cycle(struct ao_analysis *analysis, int call)
{
    const struct ao_insn *insn = &analysis->fn->insns[call];
    bool keeps_frame = !(insn->flags & AO_CALL_OPAQUE) &&
                       ao_host_callee(insn).kind == AO_CALLEE_EXTERNAL &&
                       passes_local(analysis->fn, insn);
    return analysis->calls[call].is_self || !(reports_error(analysis->fn, insn) || keeps_frame);
}

/* A function with an alloca makes no tail calls, so a cycle of them would grow the stack. */
static enum ao_refusal check_alloca(struct ao_analysis *analysis, const struct ao_frame *frame)
{
    if (!frame->allows_alloca)
        return AO_REFUSE_REENTRY_WITHOUT_ALLOCA;
    for (int i = 0; i < analysis->fn->n_insns; i++)
        if (ao_may_reenter(analysis, i) && is_tail_call(analysis, i) &&
            may_close_cycle(analysis, i))
            return AO_REFUSE_REENTRY_BY_TAIL_CALL;
    return AO_NO_REFUSAL;
}

static bool is_released_in_own_loop(const struct ao_function *fn, const struct ao_site *site)
{
    AO_EACH (release, site->flow.releases)
        if (ao_insn_in_loop(fn, release, ao_block_of(fn, site->call)->loop))
            return true;
    return false;
}

/* Memory hides whether it still holds an earlier buffer, so a flag tells at run time. */
static enum ao_refusal check_overlap(struct ao_analysis *analysis, struct ao_site *site)
{
    if (!site->flow.is_held)
        return ao_overlaps_itself(analysis, site->call, &site->flow) ? AO_REFUSE_BUFFER_OVERLAPS
                                                                     : AO_NO_REFUSAL;
    site->slot.needs_flag = ao_may_repeat(analysis, site->call);
    return site->slot.needs_flag && !is_released_in_own_loop(analysis->fn, site)
               ? AO_REFUSE_BUFFER_OVERLAPS
               : AO_NO_REFUSAL;
}

static enum ao_refusal check_reentry(const struct planner *planner, struct ao_site *site)
{
    if (!planner->analysis->may_be_reentered)
        return AO_NO_REFUSAL;
    if (ao_spans_reentry(planner->analysis, site->call, &site->flow))
        return AO_REFUSE_REENTRY_IN_LIFETIME;
    if (site->request.alignment > AO_MALLOC_ALIGNMENT)
        return AO_REFUSE_BUFFER_OVERALIGNED;
    return planner->cause_without_alloca;
}

static bool is_bounded(const struct ao_site *site)
{
    return site->most_bytes <= ao_smaller_size(site->largest_slot, LARGEST_FRAME);
}

static enum ao_refusal check_site(const struct planner *planner, struct ao_site *site)
{
    struct ao_analysis *analysis = planner->analysis;
    if (!ao_may_remove_allocations(analysis->options, ao_site_location(analysis, site)))
        return AO_REFUSE_OWN_ALLOCATOR;
    if (planner->frame->has_abnormal_flow)
        return AO_REFUSE_ABNORMAL_FLOW;
    if (planner->frame->has_excess_precision)
        return AO_REFUSE_EXCESS_PRECISION;
    if (ao_site_flow(analysis, site)->escape)
        return site->flow.escape;
    if (site->least_bytes > site->largest_slot || !site->largest_slot)
        return AO_REFUSE_BUFFER_TOO_LARGE;
    if (site->request.alignment > MOST_ALIGNMENT)
        return AO_REFUSE_BUFFER_OVERALIGNED;
    enum ao_refusal refusal = check_overlap(analysis, site);
    if (!refusal)
        refusal = check_reentry(planner, site);
    return refusal && !ao_spend(analysis, 0) ? AO_REFUSE_BUFFER_TOO_COMPLEX : refusal;
}

/* What a slot takes from the frame, with the padding that its alignment may need. */
static uint64_t frame_cost(const struct ao_site *site, uint64_t bytes)
{
    uint64_t padding = (uint64_t)ao_slot_alignment(&site->request) - AO_MALLOC_ALIGNMENT;
    return (bytes + AO_MALLOC_ALIGNMENT - 1) / AO_MALLOC_ALIGNMENT * AO_MALLOC_ALIGNMENT + padding;
}

/* -Wstack-protector complains of arrays under 8 bytes, and a smaller one saves nothing. */
static uint64_t whole_slot(const struct ao_site *site)
{
    return site->most_bytes > AO_MALLOC_ALIGNMENT ? site->most_bytes : AO_MALLOC_ALIGNMENT;
}

static void count_demand(struct planner *planner, const struct ao_site *site, int sign)
{
    if (is_bounded(site))
        planner->bounded_bytes += (uint64_t)sign * frame_cost(site, whole_slot(site));
    else
        planner->n_unbounded += sign;
}

/* All that the buffer can need if that fits, else an equal share of the room. 0 if too little. */
static uint64_t choose_bytes(const struct planner *planner, const struct ao_site *site)
{
    if (is_bounded(site) && frame_cost(site, whole_slot(site)) <= planner->room)
        return whole_slot(site);
    uint64_t share =
        less_or_zero(planner->room, planner->bounded_bytes) / (uint64_t)(planner->n_unbounded + 1);
    if (share < USUAL_GUARDED_SLOT)
        share = USUAL_GUARDED_SLOT;
    share = ao_smaller_size(share, less_or_zero(planner->room, frame_cost(site, 0)));
    share -= share % AO_MALLOC_ALIGNMENT;
    uint64_t wanted = ao_smaller_size(site->largest_slot, LARGEST_GUARDED_SLOT);
    if (share >= wanted)
        return wanted >= site->least_bytes ? wanted : 0;
    return share >= SMALLEST_GUARDED_SLOT && share >= site->least_bytes ? share : 0;
}

/* One call to the allocator in a program's whole run is not worth a test and a second path. */
static bool runs_once(const struct ao_analysis *analysis, const struct ao_site *site)
{
    const struct ao_block *block = ao_block_of(analysis->fn, site->call);
    return analysis->fn->is_main && block->loop == 0 && !block->is_irreducible &&
           !analysis->options->unlimited_cost;
}

static enum ao_refusal give_slot(struct planner *planner, struct ao_site *site)
{
    uint64_t bytes = choose_bytes(planner, site);
    bool is_guarded = site->most_bytes > bytes || site->slot.needs_flag;
    if (!bytes)
        return planner->cause_if_full;
    if (site->is_cold && (is_guarded || planner->analysis->may_be_reentered))
        return AO_REFUSE_BUFFER_COLD;
    if (is_guarded && runs_once(planner->analysis, site))
        return AO_REFUSE_BUFFER_MADE_ONCE;
    if (planner->n_slots == MOST_SLOTS)
        return AO_REFUSE_TOO_MANY_BUFFERS;
    if (planner->n_releases + site->flow.releases.n > MOST_RELEASES)
        return AO_REFUSE_BUFFER_TOO_COMPLEX;
    if (!ao_budget_take())
        return AO_REFUSE_LIMIT_REACHED;
    planner->n_slots++;
    planner->n_releases += site->flow.releases.n;
    planner->room -= frame_cost(site, bytes);
    site->slot.bytes = bytes;
    site->slot.is_guarded = is_guarded;
    return AO_NO_REFUSAL;
}

static void explain(const struct ao_analysis *analysis, const struct ao_site *site,
                    enum ao_refusal refusal)
{
    struct ao_subject subject = ao_site_subject(analysis, site);
    if (!refusal) {
        ao_remark_applied(AO_STACK, subject, site->slot.is_guarded,
                          site->most_bytes > site->slot.bytes
                              ? "moved the buffer to the stack when it has at most %" PRIu64
                                " bytes"
                              : "moved the buffer to %" PRIu64 " bytes of stack",
                          site->slot.bytes);
        return;
    }
    if (!ao_site_deserves_remark(analysis, site))
        return;
    const struct ao_insn *culprit = NULL;
    if (site->is_followed && site->flow.culprit != AO_NONE)
        culprit = &analysis->fn->insns[site->flow.culprit];
    if (culprit && culprit->op == AO_OP_CALL && refusal != AO_REFUSE_BUFFER_RESIZED)
        subject.callee = ao_host_callee_name(culprit);
    ao_remark_missed(AO_STACK, subject, refusal);
}

uint64_t ao_plan_stack(struct ao_analysis *analysis, const struct ao_frame *frame,
                       struct ao_sites sites)
{
    struct planner planner = {.analysis = analysis, .frame = frame};
    measure_room(&planner);
    if (analysis->may_be_reentered)
        planner.cause_without_alloca = check_alloca(analysis, frame);
    AO_LIST(struct ao_site *) legal = {0};
    for (int s = 0; s < sites.n; s++) {
        struct ao_site *site = &sites.at[s];
        if (!ao_enabled_at(analysis->options, AO_STACK, ao_site_location(analysis, site)))
            continue;
        enum ao_refusal refusal = check_site(&planner, site);
        if (refusal) {
            explain(analysis, site, refusal);
            continue;
        }
        AO_PUSH(&analysis->pool, legal, site);
        count_demand(&planner, site, 1);
    }
    uint64_t room = planner.room;
    AO_EACH (site, legal) {
        count_demand(&planner, site, -1);
        explain(analysis, site, give_slot(&planner, site));
    }
    return room - planner.room;
}

int64_t ao_room_for_scratch(const struct ao_function *fn, const struct ao_options *options)
{
    struct ao_analysis analysis;
    ao_analysis_init(&analysis, fn, options, NULL);
    struct ao_frame frame = ao_host_frame(fn);
    struct planner planner = {.analysis = &analysis, .frame = &frame};
    measure_room(&planner);
    ao_analysis_free(&analysis);
    return options->stack_limit ? (int64_t)planner.room : 0;
}
