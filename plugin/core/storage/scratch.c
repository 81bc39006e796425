/* Lays out the stack memory of panels and expanded scalars. Mappings share it if neither's scope
   holds the other's. */
#include "storage/storage.h"

#include "affopt/builder.h"

enum {
    ALIGNMENT = 16
};

struct ao_array *ao_new_scratch(struct ao_scop *scop)
{
    struct ao_array *array = AO_NEW(&scop->pool, struct ao_array, 1);
    array->is_scratch = array->is_written = true;
    array->base = ao_add_symbol(scop, (struct ao_symbol){.kind = AO_SYMBOL_ALLOCATION,
                                                         .value = AO_NONE,
                                                         .type = ao_build_pointer_type(),
                                                         .position = -1});
    return array;
}

static bool are_live_together(const struct ao_mapping *a, const struct ao_mapping *b)
{
    const struct ao_tree *common = ao_tree_common(a->scope, b->scope);
    return common == a->scope || common == b->scope;
}

static int64_t end_of(const struct ao_mapping *mapping)
{
    int64_t bytes = ao_poly_constant_term(mapping->bytes);
    return mapping->scratch_offset + (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

bool ao_lay_out_scratch(struct ao_scop *scop, struct ao_plan *plan)
{
    AO_EACH (mapping, plan->mappings) {
        if (!mapping->target->is_scratch)
            continue;
        mapping->target->index = mapping->target->alias_class = scop->arrays.n + mapping_at;
        const struct ao_mapping *field = mapping->previous_field;
        if (field) {
            /* One of GCC's vectors may hold several fields. */
            mapping->target->alias_class = field->target->alias_class;
            mapping->scratch_offset =
                field->scratch_offset + scop->variables.at[field->variable].bytes;
            continue;
        }
        for (int i = 0; i < mapping_at; i++) {
            const struct ao_mapping *earlier = plan->mappings.at[i];
            if (earlier->target->is_scratch && !earlier->previous_field &&
                are_live_together(earlier, mapping) && end_of(earlier) > mapping->scratch_offset)
                mapping->scratch_offset = end_of(earlier);
        }
        if (end_of(mapping) > plan->scratch_bytes)
            plan->scratch_bytes = end_of(mapping);
    }
    return plan->scratch_bytes <= scop->scratch_bytes;
}
