/* What the transformations did to the model. It is reported only once the code has changed. */
#include "model/scop.h"

#include "affopt/host.h"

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

const char *ao_array_name(const struct ao_scop *scop, const struct ao_array *array,
                          ao_location location)
{
    int value = scop->symbols.at[array->base].value;
    return value == AO_NONE ? NULL : ao_host_value_name(&scop->fn->values[value], location);
}

void ao_refused_for(struct ao_scop *scop, enum ao_transformation transformation,
                    ao_location location, enum ao_refusal refusal, const struct ao_array *array,
                    const struct ao_access *const *conflict)
{
    AO_EACH (known, scop->outcomes)
        if (known.refusal && known.transformation == transformation && known.location == location)
            return;
    struct ao_outcome outcome = {
        .transformation = transformation, .location = location, .refusal = refusal};
    if (array)
        outcome.culprit.variable = ao_array_name(scop, array, location);
    if (conflict) {
        outcome.culprit.written = conflict[!conflict[0]->is_write]->operation->location;
        outcome.culprit.used = conflict[conflict[0]->is_write]->operation->location;
    }
    AO_PUSH(&scop->pool, scop->outcomes, outcome);
}

void ao_refused(struct ao_scop *scop, enum ao_transformation transformation, ao_location location,
                enum ao_refusal refusal)
{
    ao_refused_for(scop, transformation, location, refusal, NULL, NULL);
}
