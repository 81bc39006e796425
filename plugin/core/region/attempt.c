/* The pipeline for one region: model, transform, guard, lower. Nothing changes before the last. */
#include "region/region.h"

#include "cost/cost.h"
#include "forward/forward.h"
#include "fuse/fuse.h"
#include "guard/guard.h"
#include "hoist/elements.h"
#include "lower/lower.h"
#include "scop/relations.h"
#include "scop/trace.h"
#include "stride/stride.h"

#include <inttypes.h>
#include <isl/options.h>
#include <limits.h>

enum {
    MOST_RETRIES = 24,
    FUEL_PER_INSN = 25
};

static void start_model(struct ao_scop *scop, struct ao_campaign *campaign,
                        const struct ao_attempt *attempt)
{
    struct ao_survey *survey = &campaign->survey;
    ao_stop_isl(scop);
    ao_pool_free(&scop->pool);
    *scop = (struct ao_scop){.fn = survey->fn,
                             .options = survey->options,
                             .target = &campaign->target,
                             .survey = survey,
                             .start = attempt->start,
                             .end = attempt->end,
                             .failed_insn = AO_NONE};
    scop->trace = AO_NEW(&scop->pool, struct ao_trace, 1);
    scop->trace->fuel = FUEL_PER_INSN * AO_MAX_INSNS;
    survey->stamp++;
    for (int d = 0; d < AO_N_COUNTERS; d++)
        ao_add_symbol(scop, (struct ao_symbol){.kind = AO_SYMBOL_COUNTER,
                                               .value = AO_NONE,
                                               .type = ao_build_integer_type(64, false),
                                               .position = -1});
}

static void list_nests(struct ao_campaign *campaign, const struct ao_scop *scop,
                       struct ao_attempt *attempt)
{
    attempt->nests.n = 0;
    AO_EACH (block, scop->trace->blocks)
        if (ao_depth_of(scop, block) == 1 && ao_is_loop_header(scop->fn, block))
            AO_PUSH(&campaign->pool, attempt->nests, scop->fn->blocks[block].loop);
}

/* A path on which an inner loop does nothing is not the one that the program usually takes. */
static bool inner_loops_do_work(struct ao_scop *scop)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_EACH (block, scop->trace->blocks) {
        if (ao_depth_of(scop, block) < 2 || !ao_is_loop_header(scop->fn, block))
            continue;
        bool is_left = scop->options->unlimited_cost;
        AO_EACH (loop, loops)
            is_left |= loop->loop == scop->fn->blocks[block].loop;
        if (!is_left)
            return ao_fail(scop, AO_REFUSE_LOOP_CONTROL, ao_first_insn(scop, block));
    }
    return true;
}

/* All of the model that needs no isl. */
static bool sketch(struct ao_scop *scop, bool may_assume_strides, bool *assumed_strides)
{
    if (!ao_commit_path(scop) || !ao_build_tree(scop) || !inner_loops_do_work(scop))
        return false;
    ao_resolve_tree(scop);
    ao_split_borders(scop);
    *assumed_strides = may_assume_strides && !scop->failure && ao_assume_unit_strides(scop);
    return !scop->failure && ao_group_arrays(scop) && ao_screen_fields(scop);
}

static bool has_block_call_beside_loop(struct ao_scop *scop)
{
    ao_accesses accesses = ao_accesses_in(scop, scop->root, NULL);
    AO_EACH (block, accesses)
        AO_EACH (other, accesses)
            if (block->statement->kind == AO_STATEMENT_BLOCK && block->array == other->array &&
                other->leaf->depth > block->leaf->depth && !ao_poly_is_constant(block->size) &&
                ao_common_loop(block->leaf, other->leaf) == block->leaf->parent &&
                ao_poly_is_constant(ao_poly_sub(ao_poly_from(other->address, AO_N_COUNTERS),
                                                ao_poly_from(block->address, AO_N_COUNTERS))) &&
                ao_poly_mentions(other->address, block->leaf->depth))
                return ao_enabled(scop->options, AO_FUSE);
    return false;
}

/* The transformation that might apply, and where. */
struct prospect {
    enum ao_transformation transformation;
    const struct ao_node *loop; /* NULL if none might */
};

static struct prospect best_prospect(struct ao_scop *scop)
{
    struct prospect lone = {0};
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_EACH (loop, loops) {
        if (ao_may_fuse(scop, loop) || ao_row_of(scop, loop))
            return (struct prospect){AO_FUSE, loop};
        if (!lone.loop && (ao_folding_may_pay(scop, loop) || ao_may_collapse(scop, loop)))
            lone = (struct prospect){AO_STRIDE, loop};
        if (!lone.loop && ao_may_hoist_from(scop, loop))
            lone = (struct prospect){AO_HOIST, loop};
    }
    return has_block_call_beside_loop(scop) ? (struct prospect){AO_FUSE, loops.at[0]} : lone;
}

static bool is_promising(struct ao_scop *scop)
{
    ao_find_temporaries(scop);
    AO_EACH (array, scop->arrays)
        if (array->temporary)
            return true;
    struct prospect prospect = best_prospect(scop);
    if (!prospect.loop)
        return false;
    enum ao_refusal refusal = ao_why_not_grow(scop, prospect.transformation == AO_FUSE);
    if (refusal)
        ao_refused(scop, prospect.transformation, prospect.loop->location, refusal);
    return !refusal;
}

static bool complete_model(struct ao_scop *scop, struct ao_campaign *campaign)
{
    if (!campaign->ctx) {
        campaign->ctx = isl_ctx_alloc();
        isl_options_set_on_error(campaign->ctx, ISL_ON_ERROR_CONTINUE);
    }
    ao_start_isl(scop, campaign->ctx);
    if (!ao_build_domains(scop) || !ao_check_fields(scop))
        return false;
    scop->n_modelling_checks = scop->checks.n;
    scop->modelling_context = scop->context;
    ao_unroll_taps(scop);
    ao_restrict_domains(scop);
    ao_reload_carried_elements(scop);
    scop->work = ao_iterations(scop, scop->root);
    scop->weight = ao_guess_iterations(scop->root);
    scop->passes = ao_count_passes(scop);
    ao_cut_into_rows(scop);
    ao_spell_out_block_calls(scop);
    AO_EACH (array, scop->arrays)
        if (array->is_written)
            ao_recover_subscripts(scop, array);
    ao_dump_model(scop, "model");
    return true;
}

static void transform(struct ao_scop *scop)
{
    static void (*const steps[])(struct ao_scop *) = {
        ao_note_folded_loops, ao_forward_copies,         ao_hoist_elements,
        ao_fuse_loops,        ao_mark_independent_loops, ao_contract_temporaries,
        ao_remove_dead_code,  ao_restore_block_calls,    ao_mark_vector_loops,
        ao_collapse_nests,    ao_remove_buffers};
    for (size_t i = 0; i < sizeof steps / sizeof *steps && !scop->failure && !ao_isl_failed(scop);
         i++)
        steps[i](scop);
}

static bool is_work(const struct ao_scop *scop, int insn)
{
    return ao_depth_of(scop, scop->fn->insns[insn].block) ||
           scop->survey->roles[insn] != AO_ROLE_PLAIN;
}

static int last_work_before(const struct ao_scop *scop, int limit)
{
    int last = AO_NONE;
    AO_EACH (block, scop->trace->blocks)
        for (int i = ao_first_insn(scop, block); i <= ao_last_insn(scop, block) && i < limit; i++)
            last = is_work(scop, i) ? i : last;
    return last;
}

/* The first gain that starts after `after`. Its last instruction is AO_NONE if there is none. */
static struct ao_gain next_gain(const struct ao_scop *scop, int after)
{
    struct ao_gain gain = {.first_insn = scop->end, .last_insn = AO_NONE};
    AO_EACH (outcome, scop->outcomes)
        if (!outcome.refusal && after < outcome.first_insn && outcome.first_insn < gain.first_insn)
            gain.first_insn = gain.last_insn = outcome.first_insn;
    for (int round = 0; round < scop->outcomes.n; round++)
        AO_EACH (outcome, scop->outcomes) {
            if (outcome.refusal || outcome.first_insn <= after ||
                outcome.first_insn > gain.last_insn)
                continue;
            gain.last_insn =
                outcome.last_insn > gain.last_insn ? outcome.last_insn : gain.last_insn;
            gain.fuses |= outcome.transformation == AO_FUSE;
        }
    gain.last_work_before = last_work_before(scop, gain.first_insn);
    return gain;
}

/* Work outside the first gain would only be copied, or would add its assumptions to the guard. */
static bool is_too_wide(const struct ao_scop *scop, const struct ao_gain *gain)
{
    return gain->last_work_before != AO_NONE || last_work_before(scop, INT_MAX) > gain->last_insn;
}

/* The guard cannot throw, and can back out only of malloc. */
static bool can_allocate(struct ao_scop *scop)
{
    int kept = 0;
    AO_EACH (buffer, scop->buffers) {
        if (!(scop->fn->insns[buffer->allocation].flags & AO_CALL_NEW) || buffer->is_removed ||
            buffer->replacement_bytes)
            continue;
        if (buffer->release != AO_NONE)
            buffer->replacement_bytes = buffer->bytes;
        else if (kept++)
            return ao_fail(scop, AO_REFUSE_MANY_NEW, buffer->allocation);
    }
    return true;
}

static bool needs_guard(const struct ao_scop *scop, enum ao_transformation transformation)
{
    bool is_alone = true, checks_layout = false;
    AO_EACH (outcome, scop->outcomes)
        is_alone &= outcome.refusal || outcome.transformation == AO_STRIDE;
    AO_EACH (check, scop->checks)
        checks_layout |= check.reason == AO_BECAUSE_LAYOUT;
    return transformation == AO_STRIDE && !is_alone ? checks_layout : scop->checks.n > 0;
}

static void report_applied(struct ao_scop *scop)
{
    AO_EACH (outcome, scop->outcomes) {
        if (outcome.refusal || !ao_budget_take())
            continue;
        bool is_guarded = needs_guard(scop, outcome.transformation);
        if (outcome.saves_allocation)
            ao_remark_applied(outcome.transformation, outcome.location, is_guarded,
                              "%s, and its allocation is gone", outcome.format);
        else
            ao_remark_applied(outcome.transformation, outcome.location, is_guarded, outcome.format,
                              outcome.other ? ao_location_line(outcome.other) : 0);
    }
}

static void mark_replaced(struct ao_scop *scop)
{
    AO_EACH (block, scop->trace->blocks) {
        if (ao_depth_of(scop, block))
            scop->survey->loops[scop->fn->blocks[block].loop].is_covered = true;
        for (int i = ao_first_insn(scop, block); i <= ao_last_insn(scop, block); i++)
            scop->survey->is_replaced[i] = true;
    }
}

static void foresee(struct ao_scop *scop, bool *fused)
{
    AO_EACH (outcome, scop->outcomes)
        AO_EACH (block, scop->trace->blocks)
            fused[scop->fn->blocks[block].loop] |=
                outcome.transformation == AO_FUSE && !outcome.refusal && ao_depth_of(scop, block);
    mark_replaced(scop);
}

static bool generate(struct ao_scop *scop, struct ao_campaign *campaign)
{
    if (!can_allocate(scop) || !ao_check_overlaps(scop) || !ao_assume_profit(scop))
        return false;
    if (!campaign->builder) {
        foresee(scop, campaign->fused);
        return true;
    }
    ao_note_affine_nests(scop);
    ao_rejoin_rows(scop);
    ao_order_checks(scop);
    ao_dump_model(scop, "plan");
    isl_ast_node *ast = ao_build_ast(scop);
    bool is_sound = ast && !ao_isl_failed(scop) && !scop->failure;
    if (is_sound) {
        ao_lift_quota();
        ao_lower(scop, ast, campaign->builder);
        report_applied(scop);
        ao_note_growth(scop);
        mark_replaced(scop);
    }
    isl_ast_node_free(ast);
    return is_sound;
}

static enum ao_verdict plan(struct ao_scop *scop, struct ao_campaign *campaign,
                            struct ao_attempt *attempt)
{
    transform(scop);
    if (scop->failure || ao_isl_failed(scop))
        return AO_FAILED;
    for (struct ao_gain gain = next_gain(scop, AO_NONE); gain.last_insn != AO_NONE;
         gain = next_gain(scop, gain.last_insn))
        if (campaign->builder || gain.fuses)
            AO_PUSH(&campaign->pool, attempt->gains, gain);
    if (!attempt->gains.n)
        return AO_NOTHING_TO_DO;
    if (attempt->may_be_too_wide && is_too_wide(scop, &attempt->gains.at[0]))
        return AO_TOO_WIDE;
    return generate(scop, campaign) ? AO_APPLIED : AO_FAILED;
}

/* The path may prefer another version of the loop, such as GCC's for unit strides. */
static bool holds_new_loop(const struct ao_survey *survey, struct ao_attempt *attempt)
{
    if (!attempt->nests.n ||
        (attempt->nests.at[0] != attempt->loop && survey->loops[attempt->nests.at[0]].is_tried))
        return false;
    attempt->loop = attempt->nests.at[0];
    return true;
}

static enum ao_verdict try_region(struct ao_scop *scop, struct ao_campaign *campaign,
                                  struct ao_attempt *attempt)
{
    bool may_assume_strides = true;
    campaign->survey.hint_stamp++;
    for (int retries = 0; retries < MOST_RETRIES; retries++) {
        bool assumed_strides = false;
        start_model(scop, campaign, attempt);
        ao_trace_path(scop);
        list_nests(campaign, scop, attempt);
        if (!holds_new_loop(&campaign->survey, attempt)) {
            ao_fail(scop, AO_REFUSE_LOOP_CONTROL, attempt->start);
            return AO_FAILED;
        }
        if (!sketch(scop, may_assume_strides, &assumed_strides)) {
            if (scop->trace->wants_retry)
                continue;
            return AO_FAILED;
        }
        if ((!campaign->builder && !ao_invites_jam(scop)) || !is_promising(scop))
            return AO_NOTHING_TO_DO;
        if (--campaign->models_left < 0) {
            ao_refused(scop, AO_FUSE, scop->fn->loops[attempt->loop].location,
                       AO_REFUSE_TOO_MANY_REGIONS);
            return AO_NOTHING_TO_DO;
        }
        if (complete_model(scop, campaign))
            return plan(scop, campaign, attempt);
        if (scop->trace->wants_retry)
            continue;
        if (!assumed_strides)
            return AO_FAILED;
        may_assume_strides = false;
    }
    return AO_FAILED;
}

struct trial {
    struct ao_scop *scop;
    struct ao_campaign *campaign;
    struct ao_attempt *attempt;
};

static void run_trial(void *data)
{
    struct trial *trial = data;
    trial->attempt->verdict = try_region(trial->scop, trial->campaign, trial->attempt);
}

void ao_attempt_region(struct ao_campaign *campaign, struct ao_attempt *attempt)
{
    struct ao_scop scop = {0};
    int64_t steps = campaign->steps_left < AO_MAX_STEPS ? campaign->steps_left : AO_MAX_STEPS;
    struct ao_quota quota = {steps, AO_MAX_BYTES};
    if (!ao_within_quota(&quota, run_trial, &(struct trial){&scop, campaign, attempt})) {
        attempt->verdict = AO_FAILED;
        scop.failure = AO_NO_REFUSAL;
    }
    campaign->steps_left -= steps - quota.steps;
    ao_dump("%" PRId64 " steps\n", steps - quota.steps);
    attempt->end = scop.end;
    bool has_run_out =
        !scop.failure || (scop.ctx && isl_ctx_last_error(scop.ctx) == isl_error_quota);
    attempt->failure = has_run_out ? AO_REFUSE_TOO_COMPLEX : scop.failure;
    attempt->failed_insn = has_run_out ? AO_NONE : scop.failed_insn;
    if (scop.ctx && ao_isl_failed(&scop))
        ao_dump("isl: %s\n", isl_ctx_last_error_msg(scop.ctx));
    ao_dump("region %d to %d from line %d: verdict %d, %s at %d\n", scop.start, scop.end,
            ao_location_line(scop.fn->loops[attempt->loop].location), attempt->verdict,
            attempt->verdict == AO_FAILED ? ao_refusal_cause(attempt->failure) : "no failure",
            attempt->failed_insn);
    AO_EACH (outcome, scop.outcomes) {
        if (attempt->verdict == AO_FAILED && !outcome.refusal)
            outcome.refusal = attempt->failure;
        if (outcome.refusal || attempt->verdict == AO_APPLIED)
            AO_PUSH(&campaign->pool, campaign->outcomes, outcome);
    }
    ao_stop_isl(&scop);
    ao_pool_free(&scop.pool);
}
