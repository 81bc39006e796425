/* The model has already folded descriptors: a field that it needs is a symbol, loaded once in the
   guard. This says where that, or the guard alone, pays by itself, and reports it. */
#include "cost/cost.h"

#include "model/vectors.h"

enum {
    LOADS_WORTH_SAVING = 3 /* in each iteration of a loop that stays scalar */
};

int ao_fields_loaded_in(const struct ao_scop *scop, const struct ao_node *loop)
{
    int count = 0;
    AO_EACH (symbol, scop->symbols)
        AO_EACH (load, symbol.loads)
            count += loop->first_insn <= load && load <= loop->last_insn;
    return count;
}

bool ao_folding_may_pay(struct ao_scop *scop, const struct ao_tree *loop)
{
    const struct ao_node *source = ao_source_loop(loop);
    if (source->loop == AO_NONE || !ao_holds_no_loop(loop) ||
        !ao_enabled_at(scop->options, AO_STRIDE, source->location))
        return false;
    int fields = ao_fields_loaded_in(scop, source);
    return source->has_assumed_stride ||
           fields >= (scop->options->unlimited_cost ? 1 : LOADS_WORTH_SAVING) ||
           (fields && ao_body_class(scop, ao_instance(scop, loop), 0) == AO_VECTOR);
}

void ao_note_folded_loops(struct ao_scop *scop, const struct ao_tree *root)
{
    ao_trees loops = ao_tree_loops(scop, root);
    AO_EACH (loop, loops) {
        if (!ao_folding_may_pay(scop, loop))
            continue;
        const struct ao_node *source = ao_source_loop(loop);
        int fields = ao_fields_loaded_in(scop, source);
        if ((fields < LOADS_WORTH_SAVING && !scop->options->unlimited_cost &&
             ao_loop_class(scop, loop) != AO_VECTOR) ||
            !ao_may_apply(scop, AO_STRIDE, source->location))
            continue;
        const char *text = !source->has_assumed_stride ? "sizes and strides are loaded once"
                           : fields ? "sizes and strides are loaded once, and the stride is 1"
                                    : "the stride is 1";
        ao_involve(ao_applied(scop, AO_STRIDE, source->location, text), source);
    }
}

/* GCC makes a library call of a copy only if it can tell how the two ends overlap. */
static bool is_unproved_copy(struct ao_scop *scop, ao_nodes body)
{
    ao_accesses accesses = ao_accesses_of(scop, body);
    AO_EACH (store, accesses)
        AO_EACH (load, accesses)
            if (store->is_write && !load->is_write && ao_poly_equal(ao_step(load), load->size) &&
                ao_poly_equal(ao_step(store), store->size) &&
                !ao_poly_is_constant(ao_poly_sub(store->address, load->address)) &&
                ao_query_same_object(scop->fn, store->ref, load->ref))
                return true;
    return false;
}

/* As under `if (t != 0)`, which keeps the loops around it out of the region. */
static bool is_core_of_nest(const struct ao_scop *scop, const struct ao_node *loop)
{
    const struct ao_function *fn = scop->fn;
    if (loop->loop == AO_NONE || fn->loops[loop->loop].depth < 2 || scop->buffers.n)
        return false;
    const struct ao_loop *around = &fn->loops[fn->loops[loop->loop].parent];
    for (int i = fn->blocks[around->header].first; i <= fn->blocks[around->last_block].last; i++)
        if (fn->insns[i].op == AO_OP_CALL && !(fn->insns[i].flags & AO_CALL_VECTORISES))
            return false;
    ao_charge(fn->blocks[around->last_block].last - fn->blocks[around->header].first);
    return true;
}

bool ao_guard_may_vectorise(struct ao_scop *scop, const struct ao_tree *loop)
{
    const struct ao_node *source = ao_source_loop(loop);
    if (!ao_holds_no_loop(loop) || !ao_is_innermost(source) ||
        (!loop->depth && !is_core_of_nest(scop, source)) ||
        !ao_enabled_at(scop->options, AO_REORDER, source->location))
        return false;
    ao_nodes body = ao_instance(scop, loop);
    return ao_body_class(scop, body, 0) == AO_VECTOR &&
           (ao_arithmetic_weight(scop, body) || is_unproved_copy(scop, body)) &&
           !ao_gcc_vectorises(scop, source, body);
}

void ao_note_vectorised_nests(struct ao_scop *scop, const struct ao_plan *plan)
{
    ao_trees loops = ao_tree_loops(scop, plan->root);
    AO_EACH (loop, loops) {
        const struct ao_node *source = ao_source_loop(loop);
        if (loop->marks.should_vectorise && !ao_is_changed(scop, source) &&
            ao_guard_may_vectorise(scop, loop) && ao_may_apply(scop, AO_REORDER, source->location))
            ao_involve(ao_applied(scop, AO_REORDER, source->location,
                                  "the iterations of the loop are independent, and run in vectors"),
                       source);
    }
}

/* GCC's predictive commoning needs to know that the index does not wrap, and that no other store
   comes between. */
bool ao_guard_frees_recurrence(struct ao_scop *scop, const struct ao_tree *loop)
{
    const struct ao_node *source = ao_source_loop(loop);
    if (!source->has_wrapping_index || !scop->target->carries_loads || !ao_holds_no_loop(loop) ||
        loop->size || ao_is_fused(loop) ||
        !ao_enabled_at(scop->options, AO_HOIST, source->location))
        return false;
    ao_accesses accesses = ao_instance_accesses(scop, loop);
    const struct ao_access *store = NULL;
    AO_EACH (access, accesses) {
        if (access->is_write && (store || access->is_conditional))
            return false;
        store = access->is_write ? access : store;
    }
    AO_EACH (load, accesses)
        if (store && load != store && load->array == store->array && !load->is_conditional &&
            ao_poly_equal(ao_step(store), store->size) &&
            ao_poly_equal(ao_poly_sub(store->address, load->address), store->size))
            return true;
    return false;
}

void ao_note_freed_recurrences(struct ao_scop *scop, const struct ao_plan *plan)
{
    ao_trees loops = ao_tree_loops(scop, plan->root);
    AO_EACH (loop, loops) {
        const struct ao_node *source = ao_source_loop(loop);
        if (ao_guard_frees_recurrence(scop, loop) && ao_may_apply(scop, AO_HOIST, source->location))
            ao_involve(
                ao_applied(scop, AO_HOIST, source->location,
                           "the index does not wrap, so the last result stays in a register"),
                source);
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
            ao_fields_loaded_in(scop, nest) ? "sizes and strides are loaded once" : NULL;
        AO_EACH (access, accesses)
            if (access->array->has_variable_strides)
                text = "subscripts are recovered from strides known only at run time";
        if (text && ao_may_apply(scop, AO_STRIDE, nest->location))
            ao_involve(ao_applied(scop, AO_STRIDE, nest->location, text), nest);
    }
}
