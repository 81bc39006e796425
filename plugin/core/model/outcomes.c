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

static void add_refusal(struct ao_scop *scop, enum ao_transformation transformation,
                        ao_location location, enum ao_refusal refusal, struct ao_subject culprit)
{
    AO_EACH (known, scop->outcomes)
        if (known.refusal && known.transformation == transformation && known.location == location)
            return;
    struct ao_outcome outcome = {.transformation = transformation,
                                 .location = location,
                                 .refusal = refusal,
                                 .culprit = culprit};
    AO_PUSH(&scop->pool, scop->outcomes, outcome);
}

void ao_refused_for(struct ao_scop *scop, enum ao_transformation transformation,
                    ao_location location, enum ao_refusal refusal, const struct ao_array *array)
{
    add_refusal(
        scop, transformation, location, refusal,
        (struct ao_subject){.variable = array ? ao_array_name(scop, array, location) : NULL});
}

/* NULL unless there is just one. */
static const struct ao_array *array_of_unknown_range(const struct ao_scop *scop)
{
    const struct ao_array *found = NULL;
    AO_EACH (array, scop->arrays) {
        if (array->bytes.is_unknown && found)
            return NULL;
        found = array->bytes.is_unknown ? array : found;
    }
    return found;
}

void ao_refused(struct ao_scop *scop, enum ao_transformation transformation, ao_location location,
                enum ao_refusal refusal)
{
    ao_refused_for(scop, transformation, location, refusal,
                   refusal == AO_REFUSE_MAY_OVERLAP ? array_of_unknown_range(scop) : NULL);
}

static const char *scalar_name(const struct ao_scop *scop, const struct ao_statement *writer,
                               int variable, ao_location location)
{
    const char *name = NULL;
    AO_EACH (leaf, writer->leaves)
        AO_EACH (operation, leaf->operations) {
            int value =
                operation->insn == AO_NONE ? AO_NONE : scop->fn->insns[operation->insn].result;
            if (!name && operation->result == variable && value != AO_NONE)
                name = ao_host_value_name(&scop->fn->values[value], location);
        }
    return name;
}

/* Of the scalars that two statements share, the one that the most loops carry. */
static const char *carried_name(const struct ao_scop *scop,
                                const struct ao_statement *const *statements, ao_location location)
{
    const char *name = statements[0]->errno_use && statements[1]->errno_use ? "errno" : NULL;
    int least = ao_common_loop(statements[0]->leaves.at[0], statements[1]->leaves.at[0])->depth + 1;
    for (int i = 0; i < 2; i++)
        AO_EACH (variable, statements[i]->writes)
            if (scop->private_depths[variable] < least &&
                (ao_has_item(statements[!i]->reads, variable) ||
                 ao_has_item(statements[!i]->writes, variable))) {
                least = scop->private_depths[variable];
                name = scalar_name(scop, statements[i], variable, location);
            }
    return name;
}

void ao_refused_order(struct ao_scop *scop, ao_location location, enum ao_refusal refusal,
                      const struct ao_conflict *conflict)
{
    const struct ao_access *const *ends = conflict->accesses;
    struct ao_subject culprit = {0};
    if (refusal == AO_REFUSE_DEPENDENCE && ends[0]) {
        culprit.variable = ao_array_name(scop, ends[0]->array, location);
        culprit.written = ends[!ends[0]->is_write]->operation->location;
        culprit.used = ends[ends[0]->is_write]->operation->location;
        if ((ao_kinds(scop, ends[0]->address) | ao_kinds(scop, ends[1]->address)) & AO_SYMBOL_DATA)
            refusal = AO_REFUSE_INDEX_UNKNOWN;
    } else if (refusal == AO_REFUSE_SCALAR_CARRIED) {
        culprit.variable = carried_name(scop, conflict->statements, location);
    } else {
        ao_refused(scop, AO_REORDER, location, refusal);
        return;
    }
    add_refusal(scop, AO_REORDER, location, refusal, culprit);
}
