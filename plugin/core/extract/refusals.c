/* Reports why loops were left alone: once for each line and transformation, and at least once for
   each nest and each loop that a profile calls hot. */
#include "extract/regions.h"

#include "affopt/buffers.h"
#include "affopt/host.h"

#include <stdlib.h>

static struct ao_subject culprit_of(const struct ao_survey *survey, int loop)
{
    const struct ao_function *fn = survey->fn;
    const struct ao_surveyed_loop *surveyed = &survey->loops[loop];
    struct ao_subject culprit = {.location = fn->loops[loop].location};
    if (!surveyed->failure || surveyed->failure == AO_REFUSE_BEST_ORDER ||
        surveyed->failed_insn == AO_NONE)
        return culprit;
    const struct ao_insn *insn = &fn->insns[surveyed->failed_insn];
    if (ao_loop_contains(fn, loop, insn->block))
        culprit.obstacle = insn->location;
    if (surveyed->failure == AO_REFUSE_LOOP_CALLS && insn->op == AO_OP_CALL)
        culprit.callee = ao_host_callee_name(insn);
    return culprit;
}

void ao_refuse_loop(struct ao_campaign *campaign, int loop, enum ao_transformation transformation,
                    enum ao_refusal refusal)
{
    const struct ao_survey *survey = &campaign->survey;
    struct ao_outcome outcome = {.transformation = transformation,
                                 .location = survey->fn->loops[loop].location,
                                 .refusal = refusal};
    if (!ao_remarking() || !ao_enabled_at(survey->options, transformation, outcome.location))
        return;
    outcome.culprit = culprit_of(survey, loop);
    AO_PUSH(&campaign->pool, campaign->outcomes, outcome);
}

/* Why `loop` is as it was. No cause if it has changed, or was never looked at by itself. */
static enum ao_refusal cause_of(const struct ao_survey *survey, int loop)
{
    const struct ao_surveyed_loop *surveyed = &survey->loops[loop];
    if (surveyed->fast_path || surveyed->is_model || !(surveyed->failure || surveyed->is_tried))
        return AO_NO_REFUSAL;
    if (surveyed->failure && surveyed->failure != AO_REFUSE_BEST_ORDER)
        return surveyed->failure;
    return survey->fn->loops[loop].first_child == AO_NONE ? AO_REFUSE_BEST_LOOP
                                                          : AO_REFUSE_BEST_ORDER;
}

static bool is_obstacle(enum ao_refusal cause)
{
    return cause != AO_REFUSE_BEST_ORDER && cause != AO_REFUSE_BEST_LOOP;
}

/* Whether a remark in `loop` already says what was done, or gives `cause`. That nothing is better
   need not be said beside a cause for the order, nor beside any cause for a single loop. */
static bool is_explained(const struct ao_campaign *campaign, int loop, enum ao_refusal cause)
{
    const struct ao_loop *loops = campaign->survey.fn->loops;
    AO_EACH (outcome, campaign->outcomes)
        if (outcome.location == loops[loop].location &&
            (!outcome.refusal || outcome.refusal == cause || cause == AO_REFUSE_BEST_LOOP ||
             (outcome.transformation >= AO_REORDER && !is_obstacle(cause))))
            return true;
    for (int inner = loops[loop].first_child; inner != AO_NONE; inner = loops[inner].next_sibling)
        if (is_explained(campaign, inner, cause))
            return true;
    return campaign->survey.loops[loop].fast_path;
}

static bool is_measured_hot(const struct ao_function *fn, int loop)
{
    return fn->loops[loop].measured_iterations >= 0 && !fn->blocks[fn->loops[loop].header].is_cold;
}

/* A cause that was `given` for the loop around them is not repeated. */
static void explain_within(struct ao_campaign *campaign, int parent, enum ao_refusal given)
{
    const struct ao_function *fn = campaign->survey.fn;
    for (int loop = fn->loops[parent].first_child; loop != AO_NONE;
         loop = fn->loops[loop].next_sibling) {
        enum ao_refusal cause = cause_of(&campaign->survey, loop);
        if (!cause || (fn->loops[loop].first_child == AO_NONE && !is_measured_hot(fn, loop)))
            continue;
        if (cause != given && !is_explained(campaign, loop, cause))
            ao_refuse_loop(campaign, loop, AO_REORDER, cause);
        if (is_obstacle(cause))
            explain_within(campaign, loop, cause);
    }
}

static void record_loops(const struct ao_survey *survey)
{
    const struct ao_function *fn = survey->fn;
    for (int loop = 1; loop < fn->n_loops; loop++) {
        bool is_enabled = ao_enabled_at(survey->options, AO_REORDER, fn->loops[loop].location);
        ao_record_loop(fn, loop, survey->loops[loop].fast_path, culprit_of(survey, loop),
                       is_enabled ? cause_of(survey, loop) : AO_NO_REFUSAL);
    }
}

static int compare_outcomes(const void *left, const void *right)
{
    const struct ao_outcome *a = left, *b = right;
    int lines = ao_location_line(a->location) - ao_location_line(b->location);
    if (lines || a->transformation != b->transformation)
        return lines ? lines : (int)a->transformation - (int)b->transformation;
    if (!a->refusal != !b->refusal)
        return a->refusal ? 1 : -1;
    return a->first_insn - b->first_insn;
}

/* Of the refusals for a line, the first stands, unless a later attempt succeeded. */
void ao_report_refusals(struct ao_campaign *campaign)
{
    if (!ao_remarking())
        return;
    if (ao_host_keeps_records())
        record_loops(&campaign->survey);
    explain_within(campaign, 0, AO_NO_REFUSAL);
    struct ao_outcome *outcomes = campaign->outcomes.at;
    for (int i = 0; i < campaign->outcomes.n; i++)
        outcomes[i].first_insn = i;
    if (outcomes)
        qsort(outcomes, campaign->outcomes.n, sizeof *outcomes, compare_outcomes);
    for (int i = 0; i < campaign->outcomes.n; i++) {
        outcomes[i].culprit.location = outcomes[i].location;
        if (outcomes[i].refusal &&
            (i == 0 || outcomes[i - 1].transformation != outcomes[i].transformation ||
             ao_location_line(outcomes[i - 1].location) != ao_location_line(outcomes[i].location)))
            ao_remark_missed(outcomes[i].transformation, outcomes[i].culprit, outcomes[i].refusal);
    }
}

void ao_refuse_function(const struct ao_function *fn, const struct ao_options *options,
                        enum ao_refusal refusal)
{
    struct ao_campaign campaign = {.survey = {.fn = fn, .options = options}};
    campaign.survey.loops = AO_NEW(&campaign.pool, struct ao_surveyed_loop, fn->n_loops);
    for (int loop = 1; loop < fn->n_loops; loop++)
        campaign.survey.loops[loop] =
            (struct ao_surveyed_loop){.failure = refusal, .failed_insn = AO_NONE};
    ao_report_refusals(&campaign);
    ao_pool_free(&campaign.pool);
}
