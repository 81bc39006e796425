/* Runs the stages that make a SCoP of a region; extract/trace.h describes them. */
#include "extract/extract.h"

#include "extract/trace.h"
#include "model/relations.h"
#include "model/vectors.h"

#include <isl/options.h>

enum {
    FUEL_PER_INSN = 25
};

static void start_model(struct ao_scop *scop, struct ao_campaign *campaign,
                        const struct ao_attempt *attempt)
{
    struct ao_survey *survey = &campaign->survey;
    ao_stop_isl(scop);
    ao_pool_free(&scop->pool);
    *scop = (struct ao_scop){.fn = survey->fn,
                             .options = survey->options,
                             .target = &campaign->target,
                             .survey = survey,
                             .is_pinned = survey->is_pinned,
                             .scratch_bytes = campaign->scratch_bytes,
                             .start = attempt->start,
                             .end = attempt->end,
                             .indirect_insn = AO_NONE,
                             .failed_insn = AO_NONE};
    scop->trace = AO_NEW(&scop->pool, struct ao_trace, 1);
    scop->trace->fuel = FUEL_PER_INSN * AO_MAX_INSNS;
    survey->stamp++;
    for (int d = 0; d < AO_N_COUNTERS; d++)
        ao_add_symbol(scop, (struct ao_symbol){.kind = AO_SYMBOL_COUNTER,
                                               .value = AO_NONE,
                                               .type = ao_build_integer_type(64, false),
                                               .position = -1});
}

static void list_nests(struct ao_campaign *campaign, const struct ao_scop *scop,
                       struct ao_attempt *attempt)
{
    attempt->nests.n = 0;
    AO_EACH (block, scop->trace->blocks)
        if (ao_depth_of(scop, block) == 1 && ao_is_loop_header(scop->fn, block))
            AO_PUSH(&campaign->pool, attempt->nests, scop->fn->blocks[block].loop);
}

/* A path on which an inner loop does nothing is not the one that the program usually takes. */
static bool inner_loops_do_work(struct ao_scop *scop)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_EACH (block, scop->trace->blocks) {
        if (ao_depth_of(scop, block) < 2 || !ao_is_loop_header(scop->fn, block))
            continue;
        bool is_left = scop->options->unlimited_cost;
        AO_EACH (loop, loops)
            is_left |= loop->loop == scop->fn->blocks[block].loop;
        if (!is_left)
            return ao_fail(scop, AO_REFUSE_LOOP_CONTROL, ao_first_insn(scop, block));
    }
    return true;
}

/* The path may prefer another version of the loop, such as GCC's for unit strides. */
static bool holds_new_loop(const struct ao_survey *survey, struct ao_attempt *attempt)
{
    if (!attempt->nests.n ||
        (attempt->nests.at[0] != attempt->loop && survey->loops[attempt->nests.at[0]].is_tried))
        return false;
    attempt->loop = attempt->nests.at[0];
    return true;
}

/* Which elements get the vector form of such a function would depend on the shape of the loops. So
   a loop is changed only if GCC would leave it scalar, and it then stays so. */
static bool keeps_rounding(struct ao_scop *scop)
{
    ao_nodes leaves = ao_leaves(scop, scop->root);
    AO_EACH (leaf, leaves)
        AO_EACH (operation, leaf->operations) {
            if (!leaf->depth || operation->kind != AO_OPERATION_COMPUTE ||
                !(scop->fn->insns[operation->insn].flags & AO_CALL_ROUNDS_BY_LANE))
                continue;
            ao_poly trips = ao_poly_offset(leaf->parent->last, 1);
            if (scop->target->vectorises_any_count || !trips || ao_poly_content(trips) % 2 == 0)
                return ao_fail(scop, AO_REFUSE_VECTOR_MATH, operation->insn);
        }
    return true;
}

static bool sketch(struct ao_scop *scop, bool *assumes_strides)
{
    ao_find_collapsed_loop(scop);
    if (!ao_chooses_its_models(scop) || !ao_commit_path(scop) || !ao_build_tree(scop) ||
        !inner_loops_do_work(scop) || !ao_screen_collapsed_loop(scop))
        return false;
    ao_resolve_tree(scop);
    if (!keeps_rounding(scop))
        return false;
    ao_split_borders(scop);
    *assumes_strides = *assumes_strides && !scop->failure && ao_assume_unit_strides(scop);
    if (scop->failure)
        return false;
    ao_copy_alternating_bodies(scop);
    ao_find_row_tables(scop);
    return ao_group_arrays(scop) && ao_screen_row_tables(scop) && ao_screen_fields(scop) &&
           ao_screen_loop_buffers(scop);
}

bool ao_wants_another_sketch(const struct ao_scop *scop)
{
    return scop->trace->wants_retry;
}

bool ao_sketch_scop(struct ao_scop *scop, struct ao_campaign *campaign, struct ao_attempt *attempt,
                    bool *assumes_strides)
{
    start_model(scop, campaign, attempt);
    ao_trace_path(scop);
    scop->blocks = scop->trace->blocks;
    list_nests(campaign, scop, attempt);
    if (!holds_new_loop(&campaign->survey, attempt))
        return ao_fail(scop, AO_REFUSE_LOOP_CONTROL, attempt->start);
    if (!sketch(scop, assumes_strides))
        return false;
    ao_note_wrapping_indices(scop);
    ao_find_temporaries(scop);
    return true;
}

static bool has_block_call_beside_loop(struct ao_scop *scop)
{
    ao_accesses accesses = ao_accesses_in(scop, scop->root, NULL);
    AO_EACH (block, accesses)
        AO_EACH (other, accesses)
            if (block->operation->kind == AO_OPERATION_BLOCK && block->array == other->array &&
                other->leaf->depth > block->leaf->depth && !ao_poly_is_constant(block->size) &&
                ao_common_loop(block->leaf, other->leaf) == block->leaf->parent &&
                ao_poly_is_constant(ao_poly_sub(ao_poly_from(other->address, AO_N_COUNTERS),
                                                ao_poly_from(block->address, AO_N_COUNTERS))) &&
                ao_poly_mentions(other->address, block->leaf->depth))
                return ao_enabled(scop->options, AO_FUSE);
    return false;
}

bool ao_may_gain_loops(struct ao_scop *scop)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_EACH (loop, loops)
        if (ao_row_of(scop, loop))
            return true;
    return has_block_call_beside_loop(scop);
}

static void limit_trips(struct ao_scop *scop)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_EACH (loop, loops)
        AO_EACH (check, scop->checks) {
            ao_poly most = check.kind == AO_CHECK_NONNEGATIVE && check.reason == AO_BECAUSE_LAYOUT
                               ? ao_poly_add(ao_extent(scop, loop), check.poly)
                               : NULL;
            if (ao_poly_is_constant(most) && ao_poly_constant_term(most) > 0)
                loop->most_trips = ao_poly_constant_term(most);
        }
}

bool ao_complete_scop(struct ao_scop *scop, struct ao_campaign *campaign)
{
    if (!campaign->ctx) {
        campaign->ctx = isl_ctx_alloc();
        isl_options_set_on_error(campaign->ctx, ISL_ON_ERROR_CONTINUE);
    }
    ao_start_isl(scop, campaign->ctx);
    if (!ao_build_domains(scop) || !ao_check_fields(scop))
        return false;
    scop->n_modelling_checks = scop->checks.n;
    scop->modelling_context = scop->context;
    ao_protect_flags(scop);
    ao_unroll_taps(scop);
    ao_restrict_domains(scop);
    ao_halve_alternating_loops(scop);
    ao_reload_carried_elements(scop);
    ao_drop_exit_copies(scop);
    ao_join_batches(scop);
    ao_cut_into_rows(scop);
    ao_spell_out_block_calls(scop);
    ao_align_counters(scop);
    AO_EACH (array, scop->arrays)
        if (array->is_written)
            ao_recover_subscripts(scop, array);
    ao_fit_quota_to_subscripts(scop);
    limit_trips(scop);
    return ao_bound_rows(scop);
}

void ao_mark_replaced(struct ao_scop *scop)
{
    int fast_path = ++scop->survey->n_fast_paths;
    AO_EACH (block, scop->trace->blocks) {
        if (ao_depth_of(scop, block))
            scop->survey->loops[scop->fn->blocks[block].loop].fast_path = fast_path;
        for (int i = ao_first_insn(scop, block); i <= ao_last_insn(scop, block); i++)
            scop->survey->is_replaced[i] = true;
    }
}
