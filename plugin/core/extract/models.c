/* The rules for a path through the model of a library call; see affopt/intrinsics.h. */
#include "extract/extract.h"

#include "extract/trace.h"
#include "model/assumptions.h"
#include "model/context.h"
#include "model/relations.h"

bool ao_is_in_model(const struct ao_scop *scop, const struct ao_node *leaf)
{
    return leaf->depth && scop->survey->loops[scop->fn->blocks[leaf->block].loop].is_model;
}

bool ao_chooses_its_models(struct ao_scop *scop)
{
    AO_EACH (block, scop->trace->blocks)
        for (int i = ao_first_insn(scop, block); i <= ao_last_insn(scop, block); i++) {
            const struct ao_insn *insn = &scop->fn->insns[i];
            if (insn->mark == AO_MARK_MODEL && !ao_defined_on_path(scop, insn->args[1]))
                return ao_fail(scop, AO_REFUSE_CALL_STAYS, i);
        }
    return true;
}

int ao_idle_model(struct ao_scop *scop)
{
    AO_EACH (array, scop->arrays)
        if (array->is_result_of_model && ao_outcome_for(scop, array) &&
            !ao_outcome_for(scop, array)->refusal)
            return AO_NONE;
    AO_EACH (block, scop->trace->blocks)
        if (ao_depth_of(scop, block) && scop->survey->loops[scop->fn->blocks[block].loop].is_model)
            return ao_first_insn(scop, block);
    return AO_NONE;
}

static bool is_always_negative(struct ao_scop *scop, const struct ao_node *leaf, ao_poly p)
{
    isl_set *others = ao_nonnegative_set(scop, p, leaf->depth);
    return ao_is_empty(
        ao_in_lean_context(scop, isl_set_intersect(others, isl_set_copy(leaf->domain))));
}

void ao_wrap_subscripts(struct ao_scop *scop, struct ao_access *access)
{
    const struct ao_array *array = access->array;
    ao_poly *subscripts = access->subscripts;
    for (int d = array->dimensions.n - 1; d > 0 && ao_is_in_model(scop, access->leaf); d--) {
        ao_poly extent = ao_poly_exact_quotient(array->dimensions.at[d - 1].stride,
                                                array->dimensions.at[d].stride);
        if (!ao_is_affine(scop, extent) || ao_poly_is_constant(extent))
            continue;
        int carry = is_always_negative(scop, access->leaf, subscripts[d])
                        ? -1
                        : is_always_negative(scop, access->leaf,
                                             ao_negation(ao_poly_sub(subscripts[d], extent)));
        subscripts[d] = ao_poly_sub(subscripts[d], ao_poly_scale(extent, carry));
        subscripts[d - 1] = ao_poly_offset(subscripts[d - 1], carry);
    }
}
