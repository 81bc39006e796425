/* Reports why loops were left alone: once for each line and transformation, and at least once for
   each nest. */
#include "extract/regions.h"

#include "affopt/buffers.h"

#include <stdlib.h>

/* The function whose call keeps `loop` from being modelled, or NULL. */
static const char *callee_in(const struct ao_survey *survey, int loop)
{
    const struct ao_function *fn = survey->fn;
    const struct ao_loop *l = &fn->loops[loop];
    for (int i = fn->blocks[l->header].first; i <= fn->blocks[l->last_block].last; i++)
        if (survey->roles[i] > AO_ROLE_BLOCK_CALL)
            return fn->insns[i].op == AO_OP_CALL ? ao_host_callee_name(&fn->insns[i]) : NULL;
    return NULL;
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
    outcome.culprit.callee = refusal == AO_REFUSE_LOOP_CALLS ? callee_in(survey, loop) : NULL;
    AO_PUSH(&campaign->pool, campaign->outcomes, outcome);
}

/* Whether a remark in `loop` already says what was done, or gives `cause` or another for its order.
 */
static bool is_explained(const struct ao_campaign *campaign, int loop, enum ao_refusal cause)
{
    const struct ao_loop *loops = campaign->survey.fn->loops;
    AO_EACH (outcome, campaign->outcomes)
        if (outcome.location == loops[loop].location &&
            (!outcome.refusal || outcome.refusal == cause || outcome.transformation >= AO_REORDER))
            return true;
    for (int inner = loops[loop].first_child; inner != AO_NONE; inner = loops[inner].next_sibling)
        if (is_explained(campaign, inner, cause))
            return true;
    return campaign->survey.loops[loop].is_covered;
}

static void explain_nests(struct ao_campaign *campaign)
{
    const struct ao_loop *loops = campaign->survey.fn->loops;
    for (int nest = loops[0].first_child; nest != AO_NONE; nest = loops[nest].next_sibling) {
        enum ao_refusal cause = campaign->survey.loops[nest].failure;
        cause = cause ? cause : AO_REFUSE_BEST_ORDER;
        if (loops[nest].first_child != AO_NONE && loops[nest].location &&
            !campaign->survey.loops[nest].is_model && !is_explained(campaign, nest, cause))
            ao_refuse_loop(campaign, nest, AO_REORDER, cause);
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
    explain_nests(campaign);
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
