/* Fuses sibling loops, shifting the later one as far as its dependences need:

       for (i = 0; i < n; i++)            for (i = 0; i < n; i++) {
           t[i] = f(a[i]);           =>       t[i] = f(a[i]);
       for (i = 0; i < n - 1; i++)            if (i > 0)
           b[i] = t[i + 1] - t[i];                b[i - 1] = t[i] - t[i - 1];
                                          }

   No constant shift would do for t[n - 1 - i]. The iterations of each loop keep their order, so
   reductions do too. Innermost loops are only gathered in groups here; groups.c merges them. */
#include "fuse/fuse.h"

#include "cost/cost.h"
#include "guard/guard.h"
#include "scop/dependences.h"
#include "scop/relations.h"

#include <stdlib.h>

enum {
    LONGEST_SHIFT = 64,
    FURTHEST_SIBLING = 12, /* loops */
    FUSION_PAYS_FROM = 8
};

/* A fusion that has been reported, and the accesses whose reuse it is for. */
struct link {
    int outcome;
    struct ao_node *first_leaf, *second_leaf;
    bool replaces_library_call;
};

struct fusion {
    struct ao_scop *scop;
    AO_LIST(struct link) links;
};

/* The nodes between two loops, by where they must go. */
struct motion {
    ao_nodes up, down;
};

typedef bool dependence(struct ao_scop *scop, struct ao_node *earlier, struct ao_node *later);

static bool depends_on_any(struct ao_scop *scop, dependence *depends, ao_nodes earlier,
                           struct ao_node *later)
{
    AO_EACH (node, earlier)
        if (depends(scop, node, later))
            return true;
    return false;
}

/* What depends on `a` must go below `b`; the rest goes above `a`. */
static bool plan_motion(struct ao_scop *scop, dependence *depends, struct ao_node *a,
                        struct ao_node *b, struct motion *motion)
{
    for (int i = ao_child_index(a) + 1; i < ao_child_index(b); i++) {
        struct ao_node *between = a->parent->children.at[i];
        if (!depends(scop, a, between) && !depends_on_any(scop, depends, motion->down, between))
            AO_PUSH(&scop->pool, motion->up, between);
        else if (!depends(scop, between, b))
            AO_PUSH(&scop->pool, motion->down, between);
        else
            return false;
    }
    return true;
}

/* Needs no isl. */
static enum ao_refusal plain_refusal(struct ao_scop *scop, struct ao_node *a, struct ao_node *b,
                                     struct ao_reuse *reuse)
{
    *reuse = ao_find_reuse(scop, a, b);
    if (!reuse->first || (a->block_call && b->block_call && !reuse->is_temporary))
        return AO_REFUSE_NOTHING_SHARED;
    if (ao_share_variables(scop, a, b))
        return AO_REFUSE_NEEDS_RESULT;
    return ao_may_overlap_unchecked(scop, ao_accesses_in(scop, a, NULL),
                                    ao_accesses_in(scop, b, NULL))
               ? AO_REFUSE_MAY_OVERLAP
               : AO_NO_REFUSAL;
}

/* What isl and the cost model would find later, at a far greater cost. */
static enum ao_refusal foreseen_refusal(struct ao_scop *scop, struct ao_node *a, struct ao_node *b)
{
    struct ao_reuse reuse;
    enum ao_refusal refusal = plain_refusal(scop, a, b, &reuse);
    if (refusal)
        return refusal;
    if (!plan_motion(scop, ao_share_variables, a, b, &(struct motion){0}))
        return AO_REFUSE_CODE_BETWEEN;
    double first = ao_guess_iterations(a), second = ao_guess_iterations(b);
    for (int i = ao_child_index(ao_ancestor(a, 0)); i <= ao_child_index(ao_ancestor(b, 0)); i++)
        if (ao_is_negligible(scop, first < second ? first : second,
                             ao_guess_iterations(scop->root->children.at[i])))
            return AO_REFUSE_SMALL_PART;
    return AO_NO_REFUSAL;
}

/* The loops before `loop` in its parent, nearest first. */
static ao_nodes earlier_loops(struct ao_scop *scop, const struct ao_node *loop)
{
    ao_nodes loops = {0};
    for (int i = ao_child_index(loop) - 1; i >= 0 && loops.n < FURTHEST_SIBLING; i--) {
        struct ao_node *sibling = loop->parent->children.at[i];
        if (sibling->is_loop && ao_enabled_at(scop->options, AO_FUSE, sibling->location))
            AO_PUSH(&scop->pool, loops, sibling);
    }
    return loops;
}

/* The most telling of two reasons. */
static enum ao_refusal main_refusal(enum ao_refusal nearer, enum ao_refusal further)
{
    return nearer && nearer != AO_REFUSE_NOTHING_SHARED ? nearer : further;
}

bool ao_may_fuse(struct ao_scop *scop, struct ao_node *loop)
{
    enum ao_refusal refusal = AO_NO_REFUSAL;
    if (!ao_enabled_at(scop->options, AO_FUSE, loop->location))
        return false;
    ao_nodes earlier = earlier_loops(scop, loop);
    AO_EACH (sibling, earlier) {
        enum ao_refusal why = foreseen_refusal(scop, sibling, loop);
        if (!why)
            return true;
        refusal = main_refusal(refusal, why);
    }
    if (refusal)
        ao_refused(scop, AO_FUSE, loop->location, refusal);
    return false;
}

/* Makes `loop` run `by` iterations later. */
static void delay(struct ao_scop *scop, struct ao_node *loop, ao_poly by)
{
    if (ao_poly_is_zero(by))
        return;
    ao_poly *counters = ao_identity_counters(scop);
    counters[loop->depth] = ao_poly_sub(counters[loop->depth], by);
    ao_compose_node(scop, loop, counters, 0);
    ao_nodes parts = ao_loops(scop, loop);
    AO_EACH (part, parts)
        if (part->depth == loop->depth) {
            part->first = ao_poly_add(part->first, by);
            part->last = ao_poly_add(part->last, by);
        }
}

/* The least delay of `b` that keeps each of its accesses after those of `a` to the same element. */
static int64_t needed_delay(struct ao_scop *scop, ao_accesses first, ao_accesses second, int depth)
{
    int64_t needed = INT64_MIN;
    AO_EACH (a, first)
        AO_EACH (b, second) {
            int64_t lead = needed > LONGEST_SHIFT ? needed : ao_greatest_lead(scop, a, b, depth);
            needed = lead > needed ? lead : needed;
        }
    return needed < -LONGEST_SHIFT ? 0 : needed;
}

static void rely_on_apart(struct ao_scop *scop, struct ao_node *a, struct ao_node *b)
{
    ao_rely_on_apart(scop, ao_accesses_in(scop, a, NULL), ao_accesses_in(scop, b, NULL));
}

static void move_aside(struct ao_scop *scop, struct ao_node *a, struct ao_node *b,
                       const struct motion *motion)
{
    AO_EACH (node, motion->up) {
        rely_on_apart(scop, a, node);
        AO_EACH (passed, motion->down)
            rely_on_apart(scop, passed, node);
        ao_remove_child(node);
        ao_insert_child(scop, a->parent, ao_child_index(a), node);
    }
    for (int i = motion->down.n - 1; i >= 0; i--) {
        struct ao_node *node = motion->down.at[i];
        rely_on_apart(scop, node, b);
        ao_remove_child(node);
        ao_insert_child(scop, b->parent, ao_child_index(b) + 1, node);
    }
}

static ao_poly variable_part(ao_poly p)
{
    return ao_poly_offset(p, -ao_poly_constant_term(p));
}

static bool is_always_zero(struct ao_scop *scop, ao_poly p)
{
    return ao_is_nonnegative(scop, p) && ao_is_nonnegative(scop, ao_poly_scale(p, -1));
}

/* Each further bound multiplies the copies of an innermost loop, so beyond one the guard checks
   that they are equal. Sizes from different descriptors nearly always are. */
static bool reconcile_bounds(struct ao_scop *scop, struct ao_node *a, struct ao_node *b,
                             bool is_temporary)
{
    ao_poly excess = variable_part(ao_poly_sub(b->last, a->last));
    int kinds = a->has_unequal_bounds + b->has_unequal_bounds +
                !ao_poly_is_constant(ao_poly_sub(b->first, a->first));
    if (!is_always_zero(scop, excess)) {
        bool is_expected =
            is_temporary || (ao_is_loaded(scop, excess) && (a->depth || !ao_is_innermost(b)));
        if (!(is_expected || kinds) || !ao_assume_zero(scop, excess, AO_BECAUSE_SIZE))
            kinds++;
    }
    if (kinds > 1)
        return false;
    a->has_unequal_bounds = kinds;
    return true;
}

/* Loops that overlap for sure need no code for the case that they do not. */
static void assume_overlap(struct ao_scop *scop, const struct ao_node *a, const struct ao_node *b)
{
    ao_assume_nonnegative(scop, ao_poly_sub(a->last, b->first), AO_BECAUSE_SIZE);
    ao_assume_nonnegative(scop, ao_poly_sub(b->last, a->first), AO_BECAUSE_SIZE);
}

static struct ao_node *as_group(struct ao_scop *scop, struct ao_node *loop)
{
    if (loop->is_group)
        return loop;
    struct ao_node *group = AO_NEW(&scop->pool, struct ao_node, 1);
    *group = *loop;
    group->is_group = true;
    group->children = (ao_nodes){0};
    group->parent->children.at[ao_child_index(loop)] = group;
    ao_insert_child(scop, group, 0, loop);
    return group;
}

static struct ao_node *join(struct ao_scop *scop, struct ao_node *a, struct ao_node *b)
{
    ao_keep_spelled_out(a);
    ao_keep_spelled_out(b);
    if (a->is_group || ao_is_innermost(a)) {
        a = as_group(scop, a);
        b = as_group(scop, b);
    }
    ao_remove_child(b);
    ao_adopt_children(scop, a, b);
    return a;
}

static void report(struct fusion *fusion, const struct ao_node *a, const struct ao_node *b,
                   const struct ao_reuse *reuse)
{
    struct ao_scop *scop = fusion->scop;
    struct ao_outcome *outcome =
        ao_applied(scop, AO_FUSE, a, b, 0, "fused with the loop at line %d");
    outcome->other = a->location;
    outcome->work = ao_iterations(scop, a);
    if (a->depth) {
        outcome->first_insn = ao_ancestor(a->parent, 0)->first_insn;
        outcome->last_insn = ao_ancestor(a->parent, 0)->last_insn;
    }
    struct link link = {scop->outcomes.n - 1, reuse->first->leaf, reuse->second->leaf,
                        a->block_call || b->block_call};
    AO_PUSH(&scop->pool, fusion->links, link);
}

static enum ao_refusal why_not(struct ao_scop *scop, struct ao_node *a, struct ao_node *b,
                               int64_t *needed, struct motion *motion)
{
    ao_accesses first = ao_accesses_in(scop, a, NULL), second = ao_accesses_in(scop, b, NULL);
    *needed = needed_delay(scop, first, second, a->depth);
    if (*needed > LONGEST_SHIFT)
        return AO_REFUSE_DEPENDS_FAR;
    return plan_motion(scop, ao_depends, a, b, motion) ? AO_NO_REFUSAL : AO_REFUSE_CODE_BETWEEN;
}

/* On success `b` becomes the fused loop. */
static enum ao_refusal fuse(struct fusion *fusion, struct ao_node *a, struct ao_node **b)
{
    struct ao_scop *scop = fusion->scop;
    struct ao_reuse reuse;
    struct motion motion = {0};
    int64_t needed = 0;
    enum ao_refusal refusal = plain_refusal(scop, a, *b, &reuse);
    if (refusal)
        return refusal;
    delay(scop, *b, reuse.lag);
    refusal = why_not(scop, a, *b, &needed, &motion);
    if (!refusal && !reconcile_bounds(scop, a, *b, reuse.is_temporary))
        refusal = AO_REFUSE_BOUNDS_DIFFER;
    if (refusal) {
        delay(scop, *b, ao_poly_scale(reuse.lag, -1));
        return refusal;
    }
    delay(scop, *b, ao_number(scop, needed));
    assume_overlap(scop, a, *b);
    rely_on_apart(scop, a, *b);
    move_aside(scop, a, *b, &motion);
    /* The loops inside fused ones need no remark of their own. */
    if (!a->parent->is_fused)
        report(fusion, a, *b, &reuse);
    *b = join(scop, a, *b);
    return AO_NO_REFUSAL;
}

/* Returns what `loop` has become part of. */
static struct ao_node *fuse_backwards(struct fusion *fusion, struct ao_node *loop)
{
    struct ao_scop *scop = fusion->scop;
    bool is_reported = !loop->parent->is_fused;
    enum ao_refusal refusal = AO_NO_REFUSAL;
    ao_nodes earlier = earlier_loops(scop, loop);
    if (!earlier.n || !(is_reported ? ao_may_apply(scop, AO_FUSE, loop->location)
                                    : ao_enabled_at(scop->options, AO_FUSE, loop->location)))
        return loop;
    AO_EACH (sibling, earlier) {
        enum ao_refusal why = fuse(fusion, sibling, &loop);
        if (!why)
            return fuse_backwards(fusion, loop);
        refusal = main_refusal(refusal, why);
    }
    if (is_reported && !loop->is_fused)
        ao_refused(scop, AO_FUSE, loop->location, refusal);
    return loop;
}

static void fuse_within(struct fusion *fusion, struct ao_node *parent)
{
    struct ao_scop *scop = fusion->scop;
    for (int i = 0; i < parent->children.n && !ao_isl_failed(scop); i++)
        if (parent->children.at[i]->is_loop)
            i = ao_child_index(fuse_backwards(fusion, parent->children.at[i]));
    for (int i = parent->children.n - 1; i >= 0; i--) {
        struct ao_node *child = parent->children.at[i];
        if (child->is_group)
            ao_settle_group(scop, child);
        else if (child->is_loop)
            fuse_within(fusion, child);
    }
}

void ao_fuse_loops(struct ao_scop *scop)
{
    struct fusion fusion = {.scop = scop};
    fuse_within(&fusion, scop->root);
    /* Sharing one body saves loads at any size; sharing only a cache, once the data outgrows it. */
    AO_EACH (link, fusion.links) {
        struct ao_node *common = ao_common_loop(link.first_leaf, link.second_leaf);
        bool saves_loads = ao_is_innermost(common) && !link.replaces_library_call &&
                           !ao_loses_vectors_at_ends(scop, common);
        scop->outcomes.at[link.outcome].pays_from =
            saves_loads ? FUSION_PAYS_FROM : ao_cache_iterations(scop, common);
    }
}
