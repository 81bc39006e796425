/* The rules for a path through the model of a library call; see affopt/intrinsics.h. */
#include "extract/extract.h"

#include "extract/trace.h"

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
