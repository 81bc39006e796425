/* What the transformations did to the model. It is reported only once the code has changed. */
#include "scop/scop.h"

bool ao_may_apply(struct ao_scop *scop, enum ao_transformation transformation, ao_location location)
{
    uint64_t planned = 0;
    AO_EACH (outcome, scop->outcomes)
        planned += !outcome.refusal;
    if (!ao_enabled_at(scop->options, transformation, location))
        return false;
    if (planned < ao_budget_left())
        return true;
    ao_refused(scop, transformation, location, AO_REFUSE_LIMIT_REACHED);
    return false;
}

struct ao_outcome *ao_applied(struct ao_scop *scop, enum ao_transformation transformation,
                              const struct ao_node *from, const struct ao_node *to,
                              int64_t pays_from, const char *format)
{
    double from_weight = ao_guess_iterations(from), to_weight = ao_guess_iterations(to);
    struct ao_outcome outcome = {.transformation = transformation,
                                 .location = to->location,
                                 .format = format,
                                 .first_insn = from->first_insn,
                                 .last_insn = to->last_insn,
                                 .work = scop->work,
                                 .weight = from_weight < to_weight ? from_weight : to_weight,
                                 .pays_from = pays_from};
    if (to->first_insn < outcome.first_insn)
        outcome.first_insn = to->first_insn;
    if (from->last_insn > outcome.last_insn)
        outcome.last_insn = from->last_insn;
    AO_PUSH(&scop->pool, scop->outcomes, outcome);
    return &scop->outcomes.at[scop->outcomes.n - 1];
}

void ao_refused(struct ao_scop *scop, enum ao_transformation transformation, ao_location location,
                enum ao_refusal refusal)
{
    AO_EACH (known, scop->outcomes)
        if (known.refusal && known.transformation == transformation && known.location == location)
            return;
    struct ao_outcome outcome = {
        .transformation = transformation, .location = location, .refusal = refusal};
    AO_PUSH(&scop->pool, scop->outcomes, outcome);
}
