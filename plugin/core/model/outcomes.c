/* What the transformations did to the model. It is reported only once the code has changed. */
#include "model/scop.h"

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
                              ao_location location, const char *format)
{
    struct ao_outcome outcome = {.transformation = transformation,
                                 .location = location,
                                 .format = format,
                                 .first_insn = scop->end,
                                 .last_insn = AO_NONE};
    AO_PUSH(&scop->pool, scop->outcomes, outcome);
    return &scop->outcomes.at[scop->outcomes.n - 1];
}

void ao_involve(struct ao_outcome *outcome, const struct ao_node *node)
{
    const struct ao_node *nest = ao_ancestor((struct ao_node *)node, 0);
    if (nest->first_insn < outcome->first_insn)
        outcome->first_insn = nest->first_insn;
    if (nest->last_insn > outcome->last_insn)
        outcome->last_insn = nest->last_insn;
}

bool ao_is_changed(const struct ao_scop *scop, const struct ao_node *node)
{
    const struct ao_node *nest = ao_ancestor((struct ao_node *)node, 0);
    AO_EACH (outcome, scop->outcomes)
        if (!outcome.refusal && outcome.first_insn <= nest->last_insn &&
            nest->first_insn <= outcome.last_insn)
            return true;
    return false;
}

struct ao_outcome *ao_outcome_for(struct ao_scop *scop, const struct ao_array *array)
{
    AO_EACH (outcome, scop->outcomes)
        if (outcome.array == array)
            return &scop->outcomes.at[outcome_at];
    return NULL;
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
