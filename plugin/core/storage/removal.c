/* Drops the allocations that forwarding and contraction leave unused, and reports each temporary
   once. */
#include "storage/storage.h"

/* The guard falls back for larger requests, so that they still fail. */
#define LARGEST_REQUEST ((int64_t)1 << 46)

bool ao_may_forward(struct ao_scop *scop, const struct ao_array *array)
{
    return ao_outcome_for(scop, array) ||
           ao_may_apply(scop, AO_FORWARD, ao_flows_of(array)->location);
}

void ao_note_forwarded(struct ao_scop *scop, const struct ao_array *array,
                       const struct ao_node *node, const char *format, bool is_main_change)
{
    struct ao_outcome *outcome = ao_outcome_for(scop, array);
    if (!outcome)
        outcome = ao_applied(scop, AO_FORWARD, ao_flows_of(array)->location, format);
    outcome->array = array;
    outcome->format = is_main_change ? format : outcome->format;
    ao_involve(outcome, node);
    /* The array is a temporary only in a region that holds all of its life. */
    ao_accesses accesses = ao_accesses_in(scop, scop->root, array);
    AO_EACH (access, accesses)
        ao_involve(outcome, access->leaf);
    if (array->buffer && array->overwritten)
        ao_involve(outcome, &(struct ao_node){.first_insn = array->buffer->allocation,
                                              .last_insn = array->buffer->allocation});
    if (array->buffer && ao_flows_of(array)->is_released)
        ao_involve(outcome, &(struct ao_node){.first_insn = array->buffer->allocation,
                                              .last_insn = array->buffer->release});
}

static bool assume_modest(struct ao_scop *scop, ao_poly bytes)
{
    int64_t largest = scop->fn->pointer_bits < 64 ? INT32_MAX : LARGEST_REQUEST;
    return ao_assume_nonnegative(scop, ao_poly_sub(ao_number(scop, largest), bytes),
                                 AO_BECAUSE_RANGE);
}

/* The guard computes in 64 bits, so the size of a `replacement` could wrap in a narrower size_t. */
static bool assume_possible(struct ao_scop *scop, const struct ao_buffer *buffer,
                            ao_poly replacement)
{
    AO_EACH (arg, buffer->args)
        if (!ao_assume_nonnegative(scop, arg, AO_BECAUSE_RANGE))
            return false;
    return assume_modest(scop, buffer->bytes) &&
           (!replacement || scop->fn->pointer_bits >= 64 || assume_modest(scop, replacement));
}

/* The order that needs the copies can be had only in a region that allocates them. */
static void involve_buffer(struct ao_scop *scop, const struct ao_mapping *mapping)
{
    const struct ao_buffer *buffer = mapping->array->buffer;
    const struct ao_node *nest = ao_ancestor(mapping->slots.at[0].access->origin->leaf, 0);
    AO_EACH (outcome, scop->outcomes)
        if (!outcome.refusal && outcome.first_insn <= nest->last_insn &&
            nest->first_insn <= outcome.last_insn)
            ao_involve(
                &scop->outcomes.at[outcome_at],
                &(struct ao_node){.first_insn = buffer->allocation, .last_insn = buffer->release});
}

static bool plan_temporary(struct ao_scop *scop, const struct ao_plan *plan,
                           const struct ao_array *array, struct ao_allocation_plan *allocation)
{
    const struct ao_mapping *mapping = ao_mapping_of(plan, array, AO_NONE);
    struct ao_outcome *outcome = ao_outcome_for(scop, array);
    if (mapping && mapping->kind == AO_MAPPING_EXPANSION)
        involve_buffer(scop, mapping);
    if (mapping && mapping->kind != AO_MAPPING_SCALARS && mapping->kind != AO_MAPPING_PANEL)
        allocation->bytes = mapping->bytes;
    else if (outcome && (mapping ? mapping->kind == AO_MAPPING_SCALARS
                                 : !ao_accesses_in(scop, scop->root, array).n))
        allocation->is_removed = outcome->saves_allocation = true;
    else
        return true;
    return assume_possible(scop, array->buffer, allocation->bytes) ||
           ao_fail(scop, AO_REFUSE_INDEX_WRAPS, AO_NONE);
}

bool ao_plan_allocations(struct ao_scop *scop, struct ao_plan *plan)
{
    int kept = 0;
    /* The plan may have given the guard more to look at. */
    AO_EACH (array, scop->arrays)
        if (array->temporary && array->temporary->steady_loop &&
            !ao_guard_is_steady(scop, array->temporary->steady_loop))
            return false;
    plan->allocations = AO_NEW(&scop->pool, struct ao_allocation_plan, scop->buffers.n);
    AO_EACH (buffer, scop->buffers) {
        struct ao_allocation_plan *allocation = &plan->allocations[buffer_at];
        AO_EACH (array, scop->arrays)
            if (array->buffer == buffer && array->temporary && array->temporary->is_released &&
                !plan_temporary(scop, plan, array, allocation))
                return false;
        if (!(scop->fn->insns[buffer->allocation].flags & AO_CALL_NEW) || allocation->is_removed ||
            allocation->bytes)
            continue;
        /* The guard can back out only of malloc, so one `new` can be its last allocation. */
        if (buffer->release != AO_NONE)
            allocation->bytes = buffer->bytes;
        else if (kept++)
            return ao_fail(scop, AO_REFUSE_MANY_NEW, buffer->allocation);
    }
    return true;
}
