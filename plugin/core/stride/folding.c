/* The model has already folded descriptors: a field that it needs is a symbol, loaded once in the
   guard. This says where that pays by itself, and reports it. */
#include "stride/stride.h"

#include "cost/cost.h"

enum {
    LOADS_WORTH_SAVING = 3, /* in each iteration of a loop that stays scalar */
    SCALAR_PAYS_FROM = 16
};

static int fields_loaded_in(const struct ao_scop *scop, const struct ao_node *loop)
{
    int count = 0;
    AO_EACH (symbol, scop->symbols)
        AO_EACH (load, symbol.loads)
            count += loop->first_insn <= load && load <= loop->last_insn;
    return count;
}

bool ao_folding_may_pay(struct ao_scop *scop, struct ao_node *loop)
{
    if (loop->loop == AO_NONE || !ao_is_innermost(loop) ||
        !ao_enabled_at(scop->options, AO_STRIDE, loop->location))
        return false;
    int fields = fields_loaded_in(scop, loop);
    return loop->has_assumed_stride ||
           fields >= (scop->options->unlimited_cost ? 1 : LOADS_WORTH_SAVING) ||
           (fields && ao_body_class(scop, loop, false) == AO_VECTOR);
}

void ao_note_folded_loops(struct ao_scop *scop)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_EACH (loop, loops) {
        if (!ao_folding_may_pay(scop, loop))
            continue;
        int fields = fields_loaded_in(scop, loop);
        bool vectorises = ao_loop_class(scop, loop) == AO_VECTOR;
        if ((!vectorises && fields < LOADS_WORTH_SAVING && !scop->options->unlimited_cost) ||
            !ao_may_apply(scop, AO_STRIDE, loop->location))
            continue;
        const char *text = !loop->has_assumed_stride ? "sizes and strides are loaded once"
                           : fields ? "sizes and strides are loaded once, and the stride is 1"
                                    : "the stride is 1";
        struct ao_outcome *outcome =
            ao_applied(scop, AO_STRIDE, ao_ancestor(loop, 0), loop,
                       vectorises ? AO_VECTOR_PAYS_FROM : SCALAR_PAYS_FROM, text);
        outcome->work = ao_iterations(scop, vectorises ? loop : ao_ancestor(loop, 0));
    }
}

static bool is_reported(const struct ao_scop *scop, const struct ao_node *nest)
{
    AO_EACH (outcome, scop->outcomes)
        if (outcome.transformation == AO_STRIDE && !outcome.refusal &&
            outcome.first_insn <= nest->last_insn && nest->first_insn <= outcome.last_insn)
            return true;
    return false;
}

void ao_note_affine_nests(struct ao_scop *scop)
{
    AO_EACH (nest, scop->root->children) {
        if (!nest->is_loop || nest->block_call || is_reported(scop, nest))
            continue;
        ao_accesses accesses = ao_accesses_in(scop, nest, NULL);
        const char *text =
            fields_loaded_in(scop, nest) ? "sizes and strides are loaded once" : NULL;
        AO_EACH (access, accesses)
            if (access->array->has_variable_strides)
                text = "subscripts are recovered from strides known only at run time";
        if (text && ao_may_apply(scop, AO_STRIDE, nest->location))
            ao_applied(scop, AO_STRIDE, nest, nest, AO_NEVER_PAYS, text);
    }
}
