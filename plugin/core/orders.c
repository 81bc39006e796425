/* Chooses the order of each nest: ranks the candidates by their estimates, which needs no isl, and
   takes the best that passes the check. The order of the source is a candidate like the others. */
#include "planning.h"

#include "model/vectors.h"
#include "model/verify.h"
#include "schedule/schedule.h"
#include "storage/storage.h"

#include <stdlib.h>

enum {
    MOST_CHECKS = 8, /* of the candidates for one innermost loop */
    MOST_TARGETS = 6 /* innermost loops in a nest */
};

struct ranked {
    struct ao_candidate candidate;
    const struct ao_estimate *estimate;
    double cycles;
    int index;
};

/* The candidates for one innermost loop of a nest. */
struct ranking {
    const struct ao_tree *nest; /* that the moves start from */
    const struct ao_tree *loop;
    int target;
    AO_LIST(struct ranked) all;
    enum ao_refusal refusal;     /* of the first candidate, which is the most natural */
    struct ao_conflict conflict; /* if that is a dependence */
};

struct ao_tree *ao_nest_alone(struct ao_scop *scop, const struct ao_tree *nest)
{
    struct ao_tree *root = ao_new_root(scop);
    ao_append_copy(scop, root, nest, ao_identity_counters(scop));
    return root;
}

bool ao_add_scratch(struct ao_scop *scop, struct ao_plan *plan)
{
    return ao_pack_operands(scop, plan) && ao_expand_privates(scop, plan) &&
           ao_lay_out_scratch(scop, plan);
}

/* Lanes need a loop of their own around them, and leaves that all run in the same iterations. */
static bool can_run_in_lanes(struct ao_scop *scop, const struct ao_plan *plan,
                             const struct ao_tree *loop)
{
    const struct ao_tree *innermost = ao_innermost_lanes(loop);
    if (!innermost || !loop->size || loop->parent->children.n > 1 || !loop->depth)
        return false;
    AO_EACH (leaf, innermost->children)
        if (leaf->statement->domain != innermost->children.at[0]->statement->domain)
            return false;
    if (loop->kind != AO_LOOP_VECTOR)
        return true;
    int count = ao_analyse_lanes(scop, ao_body(scop, plan, loop), loop->depth).count;
    return loop == innermost && count && loop->size % count == 0;
}

static bool draft(struct ao_scop *scop, struct ao_plan *plan)
{
    if (!plan->root || !ao_add_scratch(scop, plan))
        return false;
    ao_trees loops = ao_tree_loops(scop, plan->root);
    AO_EACH (loop, loops)
        if (loop->kind != AO_LOOP_PLAIN && !can_run_in_lanes(scop, plan, loop))
            return false;
    return true;
}

static int compare_ranked(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    return a->cycles != b->cycles ? (a->cycles < b->cycles ? -1 : 1) : a->index - b->index;
}

static const struct ao_tree *loop_around(struct ao_scop *scop, const struct ao_tree *root,
                                         int target)
{
    ao_trees leaves = ao_tree_leaves(scop, root);
    AO_EACH (leaf, leaves)
        if (leaf->statement->number == target)
            return leaf->parent;
    return NULL;
}

static void note_refusal(const struct ao_scop *scop, struct ranking *ranking,
                         enum ao_refusal refusal)
{
    ranking->refusal = refusal;
    ranking->conflict = scop->conflict;
}

static struct ranking rank_orders(struct ao_scop *scop, const struct ao_tree *root, int target,
                                  struct ao_sizes sizes)
{
    struct ranking ranking = {ao_recompute_scalars(scop, root), .target = target};
    ranking.loop = loop_around(scop, ranking.nest, target);
    if (!ranking.loop)
        return ranking;
    ao_candidates candidates = ao_propose_orders(scop, &ao_cost_advice, ranking.loop);
    AO_EACH (candidate, candidates) {
        struct ao_plan plan = {.root = ao_make_moves(scop, ranking.nest, target, candidate.moves)};
        enum ao_refusal refusal = plan.root ? ao_screen_order(scop, plan.root) : AO_NO_REFUSAL;
        if (!candidate_at && !candidate.moves.at[0].strip)
            note_refusal(scop, &ranking, refusal);
        if (refusal || !draft(scop, &plan)) {
            if (!refusal && plan.scratch_bytes && !scop->scratch_bytes)
                note_refusal(scop, &ranking, AO_REFUSE_NO_SCRATCH);
            ao_dump("dropped %d: %s: %s\n", candidate_at, candidate.remark,
                    ao_refusal_cause(refusal));
            continue;
        }
        const struct ao_estimate *estimate = ao_estimate_plan(scop, &plan, AO_AS_HOPED);
        AO_PUSH(&scop->pool, ranking.all,
                ((struct ranked){candidate, estimate, ao_cycles(estimate, sizes), candidate_at}));
    }
    if (ranking.all.n)
        qsort(ranking.all.at, ranking.all.n, sizeof *ranking.all.at, compare_ranked);
    return ranking;
}

/* The last statement of each innermost loop, deepest loops first. */
static ao_ints targets_in(struct ao_scop *scop, const struct ao_tree *nest)
{
    ao_trees loops = ao_tree_loops(scop, nest);
    ao_ints targets = {0};
    for (int depth = AO_MAX_DEPTH; depth >= 0; depth--)
        AO_EACH (loop, loops)
            if (loop->depth == depth && ao_holds_no_loop(loop) && targets.n < MOST_TARGETS &&
                !ao_source_loop(loop)->block_call)
                AO_PUSH(&scop->pool, targets,
                        loop->children.at[loop->children.n - 1]->statement->number);
    return targets;
}

static void refuse(struct ao_scop *scop, const struct ranking *ranking)
{
    if (ranking->refusal)
        ao_refused_order(scop, ao_source_loop(ranking->loop)->location, ranking->refusal,
                         &ranking->conflict);
}

bool ao_may_reorder(struct ao_scop *scop, const struct ao_tree *nest)
{
    struct ao_plan plan = {.root = ao_nest_alone(scop, nest)};
    const struct ao_estimate *written = ao_estimate_plan(scop, &plan, AO_AS_WRITTEN);
    struct ao_sizes sizes = ao_typical_sizes(scop, plan.root);
    if (ao_is_time_loop(scop, plan.root->children.at[0]))
        return true;
    ao_ints targets = targets_in(scop, plan.root);
    AO_EACH (target, targets) {
        struct ranking ranking = rank_orders(scop, plan.root, target, sizes);
        if (ranking.all.n &&
            ao_is_better_order(scop, ranking.all.at[0].cycles, ao_cycles(written, sizes)) &&
            (scop->options->tile_size ||
             !ao_why_not_copy(scop, written, ranking.all.at[0].estimate)))
            return true;
        refuse(scop, &ranking);
    }
    return false;
}

double ao_true_cycles(struct ao_scop *scop, const struct ao_tree *root, struct ao_sizes sizes,
                      enum ao_refusal *refusal)
{
    struct ao_assumptions before = ao_save_assumptions(scop);
    struct ao_plan plan = {.root = root ? ao_copy_tree(scop, root) : NULL};
    double cycles = 0;
    if (draft(scop, &plan) && !(*refusal = ao_verify_plan(scop, &plan))) {
        ao_promote_elements(scop, &ao_cost_advice, &plan);
        ao_mark_loops(scop, &plan);
        cycles = ao_cycles(ao_estimate_plan(scop, &plan, AO_AS_MARKED), sizes);
    }
    ao_restore_assumptions(scop, before);
    return cycles;
}

static void report(struct ao_scop *scop, const struct ranking *ranking,
                   const struct ao_candidate *candidate)
{
    const struct ao_node *source = ao_source_loop(ranking->loop);
    struct ao_outcome *outcome =
        ao_applied(scop, candidate->transformation, source->location, candidate->remark);
    outcome->other = candidate->moves.at[0].loop->location;
    ao_involve(outcome, source);
}

static bool has_temporary(const struct ao_scop *scop)
{
    AO_EACH (array, scop->arrays)
        if (array->temporary)
            return true;
    return false;
}

/* Whether they move the same loops in the same way, and differ only in their factors. */
static bool are_twins(const struct ao_candidate *a, const struct ao_candidate *b)
{
    bool is_twin = a->remark == b->remark && a->moves.n == b->moves.n;
    AO_EACH (move, a->moves)
        is_twin = is_twin && move.loop == b->moves.at[move_at].loop;
    return is_twin;
}

/* The twin of an illegal one is illegal too, as a rule. */
static bool has_illegal_twin(ao_candidates illegal, const struct ao_candidate *candidate)
{
    AO_EACH (other, illegal)
        if (are_twins(&other, candidate))
            return true;
    return false;
}

/* Fewer jammed iterations take less code, and fill their tiles in shorter loops. But they may use
   less of each cache line, which shows only on large data. */
static bool has_leaner_twin(const struct ranking *ranking, const struct ranked *ranked,
                            double before, struct ao_sizes sizes)
{
    const struct ao_move *move = &ranked->candidate.moves.at[0];
    AO_EACH (other, ranking->all)
        if (ranked->candidate.moves.n == 1 && move->lanes == AO_LOOP_UNROLLED && !move->across &&
            are_twins(&other.candidate, &ranked->candidate) &&
            other.candidate.moves.at[0].strip < move->strip &&
            ao_is_as_good(other.cycles, ranked->cycles, before) &&
            !ao_is_clearly_less(ao_cycles_in_and_past_caches(ranked->estimate, sizes),
                                ao_cycles_in_and_past_caches(other.estimate, sizes)))
            return true;
    return false;
}

/* NULL if no order is better for `target` than the one that the nest has. */
static struct ao_tree *best_order(struct ao_scop *scop, const struct ao_tree *root, int target,
                                  struct ao_sizes sizes)
{
    struct ranking ranking = rank_orders(scop, root, target, sizes);
    enum ao_refusal unused;
    double before = ranking.all.n ? ao_true_cycles(scop, root, sizes, &unused) : 0, least = before;
    const struct ao_candidate *chosen = NULL;
    struct ao_tree *best = NULL;
    ao_candidates illegal = {0};
    int checks = 0;
    AO_EACH (ranked, ranking.all) {
        ao_dump("candidate %d, of %.3g cycles against %.3g: %s\n", ranked.index, ranked.cycles,
                before, ranked.candidate.remark);
        if (!ao_is_better_order(scop, ranked.cycles, before) || ranked.cycles >= least ||
            has_illegal_twin(illegal, &ranked.candidate) ||
            has_leaner_twin(&ranking, &ranked, before, sizes) || checks++ >= MOST_CHECKS ||
            (best && scop->options->tile_size))
            continue;
        struct ao_candidate candidate = scop->options->tile_size
                                            ? ao_force_factors(scop, ranked.candidate, ranking.loop)
                                            : ranked.candidate;
        struct ao_tree *tree = ao_make_moves(scop, ranking.nest, target, candidate.moves);
        enum ao_refusal why = AO_NO_REFUSAL;
        double cycles = ao_true_cycles(scop, tree, sizes, &why);
        ao_dump("  checked: %.3g cycles, %s\n", cycles, ao_refusal_cause(why));
        if (!ranking.refusal)
            note_refusal(scop, &ranking, why);
        /* Fewer copies of a scratch row may fit where more did not. */
        if (why == AO_REFUSE_DEPENDENCE && !has_temporary(scop))
            AO_PUSH(&scop->pool, illegal, ranked.candidate);
        if (cycles && (scop->options->tile_size ||
                       (cycles < least && ao_is_better_order(scop, cycles, before)))) {
            least = cycles;
            best = tree;
            chosen = &ranking.all.at[ranked_at].candidate;
        }
    }
    if (!chosen) {
        refuse(scop, &ranking);
        return NULL;
    }
    if (!ao_may_apply(scop, chosen->transformation, ao_source_loop(ranking.loop)->location))
        return NULL;
    report(scop, &ranking, chosen);
    return best;
}

struct ao_tree *ao_reorder_nests(struct ao_scop *scop, const struct ao_tree *root)
{
    struct ao_tree *reordered = ao_new_root(scop);
    bool has_changed = false;
    AO_EACH (nest, root->children) {
        const struct ao_tree *own = ao_nest_alone(scop, nest);
        ao_ints targets = nest->statement ? (ao_ints){0} : targets_in(scop, own);
        struct ao_sizes sizes = ao_typical_sizes(scop, own);
        AO_EACH (target, targets) {
            const struct ao_tree *better = best_order(scop, own, target, sizes);
            has_changed |= better != NULL;
            own = better ? better : own;
        }
        const struct ao_tree *tiled = ao_in_time_tiles(scop, own);
        has_changed |= tiled != NULL;
        own = tiled ? tiled : own;
        AO_EACH (part, own->children)
            ao_append_copy(scop, reordered, part, ao_identity_counters(scop));
    }
    return has_changed ? reordered : NULL;
}
