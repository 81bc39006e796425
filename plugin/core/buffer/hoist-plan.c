/* Which heap buffers a loop keeps, and where it must let them go. */
#include "buffer/hoist.h"

#include "buffer/calls.h"
#include "support/allocators.h"

enum {
    MOST_HOISTS = 16,
    MOST_WAYS_OUT = 32,
    MOST_COPIES = 64,
    /* Past this, calloc maps fresh pages, and those that stay untouched cost nothing. */
    LARGEST_CLEARED = 16 << 20
};

/* Whether `pointer` is the site's latest result, or null. */
static bool is_latest(struct ao_analysis *analysis, const struct ao_site *site, int pointer,
                      bool *may_be_null)
{
    const struct ao_function *fn = analysis->fn;
    ao_indices sources = {0};
    ao_indices phis = {0};
    if (!ao_trace_copies(analysis, pointer, &sources, &phis))
        return false;
    AO_EACH (source, sources)
        if (fn->values[source].def != site->call && !ao_is_null(&fn->values[source]))
            return false;
    /* Only a PHI above the site can carry a buffer past the site's next run. */
    AO_EACH (phi, phis)
        if (ao_dominates(fn, fn->insns[phi].block, fn->insns[site->call].block))
            return false;
    *may_be_null = sources.n > 1;
    return true;
}

/* The calls that are given the site's result or a copy of it. */
static ao_indices calls_on_copies(struct ao_analysis *analysis, const struct ao_site *site)
{
    const struct ao_function *fn = analysis->fn;
    ao_indices calls = {0};
    int copies[MOST_COPIES] = {fn->insns[site->call].result};
    int n_copies = copies[0] != AO_NONE;
    ao_marks_clear(&analysis->walked);
    for (int next = 0; next < n_copies; next++) {
        const struct ao_value *copy = &fn->values[copies[next]];
        for (int u = 0; u < copy->n_uses && ao_spend(analysis, 1); u++) {
            const struct ao_insn *use = &fn->insns[copy->uses[u]];
            if (!ao_marks_add(&analysis->walked, copy->uses[u]))
                continue;
            if (use->op == AO_OP_CALL)
                AO_PUSH(&analysis->pool, calls, copy->uses[u]);
            else if (use->op <= AO_OP_CONVERT && n_copies < MOST_COPIES)
                copies[n_copies++] = use->result;
        }
    }
    return calls;
}

/* Whether the loop's ways out can repeat `call` on the idle buffer. */
static bool is_repeatable(const struct ao_analysis *analysis, const struct ao_site *site, int call,
                          const struct ao_release *release)
{
    const struct ao_insn *insn = &analysis->fn->insns[call];
    bool knows_size = analysis->fn->insns[site->call].flags & AO_CALL_NEW;
    for (int a = 1; a < insn->n_args; a++) {
        enum ao_value_kind kind = analysis->fn->values[insn->args[a]].kind;
        bool is_size = a == 1 && ao_is_sized_delete(insn);
        if (is_size ? !knows_size : kind != AO_VALUE_INTEGER)
            return false;
    }
    return !release->is_held && release->pointer == insn->args[0] &&
           !(insn->flags & AO_INSN_MAY_THROW);
}

/* Where all releases of the buffer are known, comparing addresses tells which ones release it.
   Otherwise an address may since have been freed unseen, and given out again. */
static enum ao_refusal find_releases(struct ao_analysis *analysis, struct ao_site *site,
                                     struct ao_hoist *hoist)
{
    const struct ao_flow *flow = ao_site_flow(analysis, site);
    bool sees_all =
        !flow->escape && (flow->is_held || !ao_overlaps_itself(analysis, site->call, flow));
    ao_indices calls = sees_all ? flow->releases : calls_on_copies(analysis, site);
    AO_EACH (call, calls) {
        struct ao_release release;
        if (!ao_insn_in_loop(analysis->fn, call, hoist->loop) ||
            !ao_release_of(analysis, call, &release) || release.family != site->request.family)
            continue;
        bool may_be_null = false;
        bool is_known = is_latest(analysis, site, release.pointer, &may_be_null);
        if (!is_known && !sees_all)
            continue;
        if (!is_repeatable(analysis, site, call, &release))
            return AO_REFUSE_RELEASE_NOT_MOVABLE;
        AO_PUSH(&analysis->pool, hoist->releases,
                ((struct ao_hoisted_release){call, is_known && !may_be_null}));
    }
    return hoist->releases.n ? AO_NO_REFUSAL : AO_REFUSE_NOT_RELEASED_IN_LOOP;
}

struct idle_walk {
    struct ao_walk walk;
    struct ao_sites sites;
};

static bool passes_while_idle(struct ao_walk *walk, int insn)
{
    const struct ao_insn *described = &walk->analysis->fn->insns[insn];
    const struct ao_site *site = ((struct idle_walk *)walk)->sites.by_insn[insn];
    bool may_leave = walk->analysis->calls[insn].may_jump || walk->analysis->calls[insn].is_self ||
                     (described->flags & AO_INSN_MAY_THROW && ao_host_throws_past(described));
    if (insn == walk->target)
        return false;
    if (!may_leave || (site && ao_site_leaves_heap(site)))
        return true;
    AO_PUSH(&walk->analysis->pool, walk->found, insn);
    /* An allocation or a release may be bypassed, and then the buffer stays idle. */
    struct ao_release release;
    return site || ao_release_of(walk->analysis, insn, &release);
}

static bool has_invariant_size(const struct ao_function *fn, const struct ao_site *site, int loop)
{
    for (int f = 0; f < site->request.n_factors; f++)
        if (!ao_is_invariant_in(fn, site->request.factors[f], loop))
            return false;
    return true;
}

/* There is seldom anything to flush while the buffer is in use, and an allocation that is moved
   itself seldom reaches the allocator. */
static bool is_mostly_flushed(const struct ao_function *fn, struct ao_sites sites,
                              const struct ao_hoist *hoist)
{
    int last_release = 0;
    AO_EACH (release, hoist->releases)
        last_release = release.call > last_release ? release.call : last_release;
    double flushes = 0;
    AO_EACH (insn, hoist->escapes) {
        const struct ao_site *other = sites.by_insn[insn];
        ao_dump("hoist: the buffer of line %d is released before line %d, of frequency %g\n",
                ao_location_line(fn->insns[hoist->site->call].location),
                ao_location_line(fn->insns[insn].location), ao_block_of(fn, insn)->frequency);
        bool is_in_use = hoist->site->call < insn && insn < last_release;
        if (!is_in_use && !(other && (other->slot.bytes || other->may_be_hoisted)))
            flushes += ao_block_of(fn, insn)->frequency;
    }
    return flushes > hoist->site->frequency / 2;
}

static enum ao_refusal find_ways_out(struct ao_analysis *analysis, struct ao_sites sites,
                                     struct ao_hoist *hoist)
{
    const struct ao_function *fn = analysis->fn;
    const struct ao_site *site = hoist->site;
    /* An iteration that takes the slot leaves the heap buffer idle. */
    bool may_take_slot =
        site->slot.bytes && (site->slot.needs_flag || !has_invariant_size(fn, site, hoist->loop));
    struct idle_walk idle = {{.loop = hoist->loop,
                              .passes = passes_while_idle,
                              .analysis = analysis,
                              .target = may_take_slot ? AO_NONE : site->call},
                             sites};
    if (hoist->releases.n > MOST_WAYS_OUT)
        return AO_REFUSE_BUFFER_TOO_COMPLEX;
    ao_indices starts = {0};
    AO_EACH (release, hoist->releases)
        AO_PUSH(&analysis->pool, starts, release.call);
    if (!ao_walk_after(&idle.walk, starts) || idle.walk.exits.n + idle.walk.found.n > MOST_WAYS_OUT)
        return AO_REFUSE_BUFFER_TOO_COMPLEX;
    hoist->exits = idle.walk.exits;
    AO_EACH (insn, idle.walk.found)
        if (insn != site->call)
            AO_PUSH(&analysis->pool, hoist->escapes, insn);
    return is_mostly_flushed(fn, sites, hoist) ? AO_REFUSE_LOOP_MAY_BE_LEFT : AO_NO_REFUSAL;
}

/* A release that stays as it is may tell the allocator the size that was asked for. */
static bool may_be_released_by_size(struct ao_analysis *analysis, struct ao_site *site)
{
    const struct ao_flow *flow = ao_site_flow(analysis, site);
    AO_EACH (release, flow->releases) {
        const struct ao_insn *call = &analysis->fn->insns[release];
        if (site->request.family != AO_FAMILY_MALLOC &&
            (call->n_args > 1 || !(call->flags & AO_CALL_DELETE)))
            return true;
    }
    return flow->escape != AO_NO_REFUSAL;
}

static enum ao_refusal plan_in_loop(struct ao_analysis *analysis, struct ao_sites sites,
                                    struct ao_site *site, int loop, struct ao_hoist *hoist)
{
    const struct ao_function *fn = analysis->fn;
    *hoist = (struct ao_hoist){.site = site, .loop = loop, .most_bytes = ao_largest_size(fn)};
    if (site->request.filling == AO_FILL_ZEROS)
        hoist->most_bytes = LARGEST_CLEARED;
    if (site->least_bytes > hoist->most_bytes)
        return AO_REFUSE_TOO_LARGE_TO_CLEAR;
    hoist->always_fits =
        ao_site_always_fits(site, hoist->most_bytes) && has_invariant_size(fn, site, loop);
    hoist->needs_same_size = may_be_released_by_size(analysis, site);
    hoist->entries = ao_loop_entries(analysis, loop);
    enum ao_refusal refusal = find_releases(analysis, site, hoist);
    return refusal ? refusal : find_ways_out(analysis, sites, hoist);
}

/* An idle buffer adds to the peak of whatever else the outer loop allocates. */
static bool suits_outer_loop(struct ao_analysis *analysis, struct ao_sites sites,
                             const struct ao_hoist *hoist)
{
    const struct ao_function *fn = analysis->fn;
    int outer = fn->loops[hoist->loop].parent;
    if (!outer || !has_invariant_size(fn, hoist->site, outer) || !ao_spend(analysis, sites.n))
        return false;
    for (int s = 0; s < sites.n; s++)
        if (ao_insn_in_loop(fn, sites.at[s].call, outer) &&
            !ao_insn_in_loop(fn, sites.at[s].call, hoist->loop))
            return false;
    return true;
}

static enum ao_refusal plan_hoist(struct ao_analysis *analysis, const struct ao_frame *frame,
                                  struct ao_sites sites, struct ao_site *site,
                                  struct ao_hoist *hoist)
{
    if (!ao_may_remove_allocations(analysis->options, ao_site_location(analysis, site)))
        return AO_REFUSE_OWN_ALLOCATOR;
    if (frame->has_abnormal_flow)
        return AO_REFUSE_ABNORMAL_FLOW;
    if (frame->has_excess_precision)
        return AO_REFUSE_EXCESS_PRECISION;
    enum ao_refusal refusal =
        plan_in_loop(analysis, sites, site, ao_block_of(analysis->fn, site->call)->loop, hoist);
    if (refusal || site->is_cold)
        return refusal ? refusal : AO_REFUSE_BUFFER_COLD;
    for (struct ao_hoist wider;
         suits_outer_loop(analysis, sites, hoist) &&
         !plan_in_loop(analysis, sites, site, analysis->fn->loops[hoist->loop].parent, &wider);)
        *hoist = wider;
    return AO_NO_REFUSAL;
}

static bool is_candidate(const struct ao_analysis *analysis, const struct ao_site *site)
{
    return ao_block_of(analysis->fn, site->call)->loop && !ao_site_leaves_heap(site) &&
           site->request.filling != AO_FILL_STRING &&
           ao_enabled_at(analysis->options, AO_HOIST, ao_site_location(analysis, site));
}

static void refuse(const struct ao_analysis *analysis, struct ao_site *site,
                   enum ao_refusal refusal)
{
    site->may_be_hoisted = false;
    if (ao_site_deserves_remark(analysis, site))
        ao_remark_missed(AO_HOIST, ao_site_subject(analysis, site), refusal);
}

/* Each plan counts on the loop's other allocations being hoisted too. */
static void drop_unprofitable(const struct ao_analysis *analysis, struct ao_sites sites,
                              ao_hoists plans)
{
    for (bool dropped = true; dropped;) {
        dropped = false;
        AO_EACH (plan, plans)
            if (plan.site->may_be_hoisted && is_mostly_flushed(analysis->fn, sites, &plan)) {
                refuse(analysis, plan.site, AO_REFUSE_LOOP_MAY_BE_LEFT);
                dropped = true;
            }
    }
}

/* With one size throughout, the first iteration can choose between stack and heap for all. */
static void keep_slot(struct ao_analysis *analysis, const struct ao_hoist *hoist)
{
    struct ao_slot *slot = &hoist->site->slot;
    bool can_keep =
        slot->bytes && !slot->needs_flag && !analysis->may_be_reentered && hoist->always_fits;
    AO_EACH (release, hoist->releases)
        can_keep &= release.is_certain;
    for (int r = 0; can_keep && r < hoist->releases.n; r++)
        AO_PUSH(&analysis->pool, slot->kept_releases, hoist->releases.at[r].call);
}

static ao_hoists confirm(struct ao_analysis *analysis, ao_hoists plans)
{
    ao_hoists hoists = {0};
    AO_EACH (plan, plans) {
        if (plan.site->may_be_hoisted && !ao_budget_take())
            refuse(analysis, plan.site, AO_REFUSE_LIMIT_REACHED);
        if (!plan.site->may_be_hoisted)
            continue;
        AO_PUSH(&analysis->pool, hoists, plan);
        keep_slot(analysis, &plan);
        struct ao_subject subject = ao_site_subject(analysis, plan.site);
        subject.cited = analysis->fn->loops[plan.loop].location;
        ao_remark_applied(AO_HOIST, subject, !plan.always_fits,
                          "the iterations of the loop at line %d share one heap buffer",
                          ao_location_line(subject.cited));
    }
    return hoists;
}

ao_hoists ao_plan_hoists(struct ao_analysis *analysis, const struct ao_frame *frame,
                         struct ao_sites sites)
{
    for (int s = 0; s < sites.n; s++)
        sites.at[s].may_be_hoisted = is_candidate(analysis, &sites.at[s]);
    ao_hoists plans = {0};
    for (int s = 0; s < sites.n; s++) {
        if (!sites.at[s].may_be_hoisted)
            continue;
        struct ao_hoist plan;
        enum ao_refusal refusal = plans.n == MOST_HOISTS
                                      ? AO_REFUSE_TOO_MANY_BUFFERS
                                      : plan_hoist(analysis, frame, sites, &sites.at[s], &plan);
        if (refusal)
            refuse(analysis, &sites.at[s], refusal);
        else
            AO_PUSH(&analysis->pool, plans, plan);
    }
    drop_unprofitable(analysis, sites, plans);
    return confirm(analysis, plans);
}
