#include "planning.h"

#include "extract/extract.h"
#include "model/relations.h"
#include "schedule/schedule.h"
#include "storage/storage.h"

static const struct ao_advice *const advice = &ao_cost_advice;

/* What might speed up `loop` alone; AO_N_TRANSFORMATIONS if nothing. */
static int lone_prospect(struct ao_scop *scop, const struct ao_plan *plan,
                         const struct ao_tree *loop)
{
    if (ao_folding_may_pay(scop, loop))
        return AO_STRIDE;
    if (ao_may_promote_in(scop, advice, plan, loop) || ao_guard_frees_recurrence(scop, loop))
        return AO_HOIST;
    return ao_guard_may_vectorise(scop, loop) ? AO_REORDER : AO_N_TRANSFORMATIONS;
}

static bool lone_loop_may_pay(struct ao_scop *scop, const struct ao_tree *nest)
{
    struct ao_plan plan = {.root = ao_nest_alone(scop, nest)};
    ao_trees loops = ao_tree_loops(scop, plan.root);
    AO_EACH (loop, loops) {
        int prospect = lone_prospect(scop, &plan, loop);
        if (prospect == AO_N_TRANSFORMATIONS)
            continue;
        enum ao_refusal refusal =
            ao_why_not_copy(scop, ao_estimate_plan(scop, &plan, AO_AS_WRITTEN),
                            ao_estimate_plan(scop, &plan, AO_AS_HOPED));
        if (refusal)
            ao_refused(scop, prospect, ao_source_loop(loop)->location, refusal);
        return !refusal;
    }
    return false;
}

bool ao_is_promising(struct ao_scop *scop)
{
    AO_EACH (array, scop->arrays)
        if (ao_flows_of(array))
            return true;
    ao_form_statements(scop);
    struct ao_plan plan = {.root = ao_original_tree(scop)};
    ao_trees loops = ao_tree_loops(scop, plan.root);
    AO_EACH (loop, loops)
        if (ao_may_fuse(scop, advice, loop) || ao_may_collapse(scop, advice, &plan, loop))
            return true;
    if (ao_may_gain_loops(scop))
        return true;
    AO_EACH (nest, plan.root->children)
        if (!nest->statement && (lone_loop_may_pay(scop, nest) || ao_may_reorder(scop, nest)))
            return true;
    return false;
}

static void add_offer(struct ao_scop *scop, const struct ao_tree *order, ao_offers *offers)
{
    struct ao_plan plan = {.root = ao_fuse_loops(scop, advice, order)};
    if (!ao_add_scratch(scop, &plan))
        return;
    ao_contract_temporaries(scop, &plan);
    ao_promote_elements(scop, advice, &plan);
    ao_mark_loops(scop, &plan);
    ao_collapse_nests(scop, advice, &plan);
    ao_unroll_short_bodies(scop, &plan);
    ao_note_vectorised_nests(scop, &plan);
    ao_note_freed_recurrences(scop, &plan);
    if (!ao_plan_allocations(scop, &plan))
        return;
    plan.assumptions = ao_save_assumptions(scop);
    AO_PUSH(&scop->pool, *offers,
            ((struct ao_offer){plan, ao_estimate_plan(scop, &plan, AO_AS_MARKED)}));
}

static bool has_sibling_loops(struct ao_scop *scop, const struct ao_tree *root)
{
    ao_trees loops = ao_tree_loops(scop, root);
    for (int i = 1; i < loops.n; i++)
        if (loops.at[i]->parent != loops.at[i - 1])
            return true;
    return false;
}

ao_offers ao_make_plans(struct ao_scop *scop)
{
    ao_offers offers = {0};
    const struct ao_tree *original = ao_original_tree(scop);
    struct ao_assumptions before = ao_save_assumptions(scop);
    const struct ao_tree *reordered = ao_reorder_nests(scop, original);
    add_offer(scop, reordered ? reordered : original, &offers);
    /* A nest in tiles fuses with no other, which might have gained more. */
    if (!reordered || ao_isl_failed(scop) || (offers.n && !has_sibling_loops(scop, original)))
        return offers;
    struct ao_sizes sizes = ao_sizes_for(scop, scop->outcomes, original);
    ao_restore_assumptions(scop, before);
    add_offer(scop, original, &offers);
    if (offers.n < 2 || scop->options->tile_size)
        return offers;
    double new_order = ao_cycles_in_and_past_caches(offers.at[0].estimate, sizes);
    double old_order = ao_cycles_in_and_past_caches(offers.at[1].estimate, sizes);
    ao_dump("plans of %.3g cycles in a new order, and %.3g in the old\n", new_order, old_order);
    /* Fusion gains little unless the data outgrow the caches, so a tie goes to the new order. */
    if (ao_is_clearly_less(old_order, new_order)) {
        struct ao_offer dearer = offers.at[0];
        offers.at[0] = offers.at[1];
        offers.at[1] = dearer;
    }
    return offers;
}
