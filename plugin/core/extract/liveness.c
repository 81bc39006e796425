/* Which of the region's values are used after it. */
#include "extract/trace.h"

enum {
    MOST_SEARCHED_BLOCKS = 1000
};

/* Whether `block` can run after the region's end before the region starts again. Going back to an
   earlier block means going round an enclosing loop, which passes every definition anew. */
static bool follows_end(struct ao_scop *scop, int block, int *budget)
{
    const struct ao_function *fn = scop->fn;
    int end = fn->insns[scop->end].block;
    if (block < end || scop->survey->visits[block] == scop->survey->visit_stamp)
        return false;
    if (ao_dominates(fn, end, block) || --*budget < 0)
        return true;
    scop->survey->visits[block] = scop->survey->visit_stamp;
    for (int i = 0; i < fn->blocks[block].n_preds; i++)
        if (follows_end(scop, fn->blocks[block].preds[i], budget))
            return true;
    return false;
}

static bool is_use_after(struct ao_scop *scop, int value, int use)
{
    const struct ao_insn *insn = &scop->fn->insns[use];
    int budget = MOST_SEARCHED_BLOCKS;
    if (scop->survey->has_irreducible_blocks && !ao_insn_on_path(scop, use))
        return true;
    if (insn->op != AO_OP_PHI)
        return use >= scop->end && follows_end(scop, insn->block, &budget);
    for (int i = 0; i < insn->n_args; i++)
        if (insn->args[i] == value &&
            follows_end(scop, scop->fn->blocks[insn->block].preds[i], &budget))
            return true;
    return false;
}

bool ao_is_live_out(struct ao_scop *scop, int value)
{
    const struct ao_function *fn = scop->fn;
    const struct ao_value *v = &fn->values[value];
    if (!ao_dominates(fn, fn->insns[v->def].block, fn->insns[scop->end].block))
        return false;
    scop->survey->visit_stamp++;
    for (int i = 0; i < v->n_uses; i++)
        if (is_use_after(scop, value, v->uses[i]))
            return true;
    return scop->survey->is_pinned[value];
}
