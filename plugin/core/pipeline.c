/* The steps for one region. Nothing in the function changes before the last:

       view -> SCoP -> plans -> the cheapest -> check -> guard -> code */
#include "affopt/loops.h"

#include "buffer/scratch.h"
#include "codegen/codegen.h"
#include "extract/extract.h"
#include "model/relations.h"
#include "model/verify.h"
#include "planning.h"
#include "storage/storage.h"

#include <inttypes.h>

enum {
    MOST_SKETCHES = 24
};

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
        struct ao_subject subject = {.location = outcome.location, .cited = outcome.other};
        if (outcome.array)
            subject.variable = ao_array_name(scop, outcome.array, outcome.location);
        if (outcome.saves_allocation)
            ao_remark_applied(outcome.transformation, subject, is_guarded,
                              "%s, and its allocation is gone", outcome.format);
        else
            ao_remark_applied(outcome.transformation, subject, is_guarded, outcome.format,
                              outcome.other ? ao_location_line(outcome.other) : 0);
    }
}

static bool generate(struct ao_scop *scop, struct ao_campaign *campaign,
                     const struct ao_offer *offer, const struct ao_estimate *written,
                     const uint64_t *strict_no_alias)
{
    if (!ao_check_overlaps(scop) || !ao_assume_profit(scop, written, offer->estimate))
        return false;
    ao_allow_in_place(scop, &offer->plan, strict_no_alias);
    ao_note_affine_nests(scop);
    struct ao_code code = ao_spell_out(scop, &offer->plan);
    ao_order_checks(scop);
    ao_dump_plan(scop, &offer->plan, "plan");
    isl_ast_node *ast = ao_build_ast(scop, &code);
    bool is_sound = ast && !ao_isl_failed(scop) && !scop->failure;
    if (is_sound) {
        ao_lift_quota();
        ao_lower(scop, &code, ast, campaign->builder, ao_should_outline(scop, &offer->plan));
        report_applied(scop);
        ao_mark_replaced(scop);
    }
    isl_ast_node_free(ast);
    return is_sound;
}

/* Otherwise a region inside the loop over the rows does as well, with a cheaper guard. */
static bool interleaves_rows(struct ao_scop *scop, const struct ao_plan *plan)
{
    ao_accesses accesses = ao_instance_accesses(scop, plan->root);
    AO_EACH (access, accesses) {
        const struct ao_tree *leaf = access->leaf->place;
        for (int d = 0; access->array->table && d < leaf->statement->loop->depth; d++)
            if (ao_poly_as_symbol(leaf->counters[d]) != d || ao_is_fused(ao_tree_ancestor(leaf, d)))
                return true;
    }
    return false;
}

static bool tiles_alternating_loops(const struct ao_scop *scop)
{
    AO_EACH (nest, scop->root->children) {
        bool is_tiled = false;
        AO_EACH (outcome, scop->outcomes)
            is_tiled |= outcome.time_loop == nest;
        if (nest->alternates && !is_tiled)
            return false;
    }
    return true;
}

static enum ao_verdict transform(struct ao_scop *scop, struct ao_campaign *campaign,
                                 struct ao_attempt *attempt)
{
    ao_form_statements(scop);
    struct ao_plan source = {.root = ao_original_tree(scop)};
    const struct ao_estimate *written = ao_estimate_plan(scop, &source, AO_AS_WRITTEN);
    ao_dump_plan(scop, &source, "SCoP");
    ao_note_folded_loops(scop, source.root);
    if (ao_forward_copies(scop, &ao_cost_advice))
        ao_form_statements(scop);
    struct ao_assumptions of_scop = ao_save_assumptions(scop);
    ao_offers offers = ao_make_plans(scop);
    enum ao_refusal refusal = AO_REFUSE_TOO_COMPLEX;
    int model = AO_NONE;
    AO_EACH (offer, offers) {
        if (scop->failure || ao_isl_failed(scop))
            break;
        ao_restore_assumptions(scop, offer.plan.assumptions);
        if ((model = ao_idle_model(scop)) != AO_NONE) {
            refusal = AO_REFUSE_CALL_STAYS;
            continue;
        }
        ao_list_gains(scop, campaign, attempt);
        if (!attempt->gains.n)
            return AO_NOTHING_TO_DO;
        if ((scop->row_tables.n && !interleaves_rows(scop, &offer.plan)) ||
            !tiles_alternating_loops(scop) || !ao_removes_loop_buffers(scop, &offer.plan))
            return AO_NOTHING_TO_DO;
        if (attempt->may_be_too_wide && ao_is_too_wide(scop, attempt))
            return AO_TOO_WIDE;
        if (!(refusal = ao_verify_plan(scop, &offer.plan)))
            return generate(scop, campaign, &offer, written, of_scop.no_alias) ? AO_APPLIED
                                                                               : AO_FAILED;
        ao_dump_plan(scop, &offer.plan, "rejected by the check");
    }
    ao_fail(scop, refusal, model);
    return AO_FAILED;
}

static enum ao_verdict try_region(struct ao_scop *scop, struct ao_campaign *campaign,
                                  struct ao_attempt *attempt)
{
    bool may_assume_strides = true;
    campaign->survey.hint_stamp++;
    for (int sketches = 0; sketches < MOST_SKETCHES; sketches++) {
        bool assumes_strides = may_assume_strides;
        if (!ao_sketch_scop(scop, campaign, attempt, &assumes_strides)) {
            if (ao_wants_another_sketch(scop))
                continue;
            return AO_FAILED;
        }
        ao_note_speculation(scop);
        if (!ao_is_promising(scop))
            return AO_NOTHING_TO_DO;
        if (--campaign->models_left < 0) {
            ao_refused(scop, AO_FUSE, scop->fn->loops[attempt->loop].location,
                       AO_REFUSE_TOO_MANY_REGIONS);
            return AO_NOTHING_TO_DO;
        }
        if (ao_complete_scop(scop, campaign))
            return transform(scop, campaign, attempt);
        if (!ao_wants_another_sketch(scop) && !assumes_strides)
            return AO_FAILED;
        may_assume_strides &= ao_wants_another_sketch(scop);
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
    struct ao_scop *scop = trial->scop;
    trial->attempt->verdict = try_region(scop, trial->campaign, trial->attempt);
    /* Without the nest that goes through a table or alternates, the others may gain yet. */
    if (scop->indirect_insn != AO_NONE && trial->attempt->verdict == AO_NOTHING_TO_DO) {
        trial->attempt->verdict = AO_FAILED;
        ao_fail(scop, AO_REFUSE_BEST_ORDER, scop->indirect_insn);
    }
}

static void attempt_region(struct ao_campaign *campaign, struct ao_attempt *attempt)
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
        /* What a plan would have done to a model is no loss to the user. Nor is what a narrower
           region may do yet. */
        if (attempt->verdict == AO_FAILED && !outcome.refusal &&
            attempt->failure != AO_REFUSE_CALL_STAYS && attempt->failure != AO_REFUSE_BEST_ORDER)
            outcome.refusal = attempt->failure;
        if (outcome.refusal || attempt->verdict == AO_APPLIED)
            AO_PUSH(&campaign->pool, campaign->outcomes, outcome);
    }
    ao_stop_isl(&scop);
    ao_pool_free(&scop.pool);
}

static bool has_nest(const struct ao_function *fn)
{
    for (int loop = 1; loop < fn->n_loops; loop++)
        if (fn->loops[loop].depth > 1)
            return true;
    return false;
}

void ao_optimise_loops(const struct ao_function *fn, const struct ao_options *options,
                       struct ao_builder *builder)
{
    struct ao_campaign campaign = {.builder = builder, .attempt = attempt_region};
    if (has_nest(fn))
        campaign.scratch_bytes = ao_room_for_scratch(fn, options);
    ao_search_regions(&campaign, fn, options);
}

void ao_explain_loops(const struct ao_function *fn, const struct ao_options *options,
                      enum ao_ban ban)
{
    static const enum ao_refusal causes[] = {[AO_BAN_SIZE] = AO_REFUSE_LOOP_COLD,
                                             [AO_BAN_TRAPS] = AO_REFUSE_OVERFLOW_TRAPS,
                                             [AO_BAN_JUMPS] = AO_REFUSE_ABNORMAL_FLOW};
    ao_refuse_function(fn, options, causes[ban]);
}
