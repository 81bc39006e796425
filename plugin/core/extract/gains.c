/* Finds the parts of a region that gain, so that it can be narrowed to them. */
#include "extract/extract.h"

#include "extract/trace.h"

#include <limits.h>

/* gfortran works out an array's bounds between the allocations and copies of other components. A
   region that started after those would not know how the bounds are related. */
static bool is_work(const struct ao_scop *scop, int insn)
{
    enum ao_role role = scop->survey->roles[insn];
    return ao_depth_of(scop, scop->fn->insns[insn].block) ||
           (scop->target->trusts_dummy_arguments ? role == AO_ROLE_RELEASE : role != AO_ROLE_PLAIN);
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
        }
    gain.last_work_before = last_work_before(scop, gain.first_insn);
    return gain;
}

void ao_list_gains(struct ao_scop *scop, struct ao_campaign *campaign, struct ao_attempt *attempt)
{
    attempt->gains.n = 0;
    for (struct ao_gain gain = next_gain(scop, AO_NONE); gain.last_insn != AO_NONE;
         gain = next_gain(scop, gain.last_insn))
        AO_PUSH(&campaign->pool, attempt->gains, gain);
}

bool ao_is_too_wide(const struct ao_scop *scop, const struct ao_attempt *attempt)
{
    const struct ao_gain *first = &attempt->gains.at[0];
    return first->last_work_before != AO_NONE || last_work_before(scop, INT_MAX) > first->last_insn;
}
