/* Fuses sibling loops, shifting the later one as far as its dependences need:

       for (i = 0; i < n; i++)            for (i = 0; i < n; i++) {
           t[i] = f(a[i]);           =>       t[i] = f(a[i]);
       for (i = 0; i < n - 1; i++)            if (i > 0)
           b[i] = t[i + 1] - t[i];                b[i - 1] = t[i] - t[i - 1];
                                          }

   No constant shift would do for t[n - 1 - i]. The iterations of each loop keep their order, so
   reductions do too. Whether innermost loops then share a body is for bodies.c. */
#include "schedule/schedule.h"

#include "model/dependences.h"
#include "model/relations.h"

enum {
    LONGEST_SHIFT = 64,
    FURTHEST_SIBLING = 12 /* loops */
};

/* The children of one loop, while they are being fused. */
struct siblings {
    struct ao_scop *scop;
    const struct ao_advice *advice;
    const struct ao_tree *parent;
    ao_trees all;
};

/* The trees between two loops, by where they must go. */
struct motion {
    ao_trees up, down;
};

typedef bool dependence(struct ao_scop *scop, const struct ao_tree *earlier,
                        const struct ao_tree *later);

/* A nest that runs in tiles, or computes scalars anew, has the order that it needs. */
static bool is_settled(struct ao_scop *scop, const struct ao_tree *tree)
{
    ao_trees leaves = ao_tree_leaves(scop, tree);
    AO_EACH (leaf, leaves)
        if (leaf->statement->recomputes || leaf->conditions.n)
            return true;
    return ao_has_tiles(tree);
}

static bool depends_on_any(struct ao_scop *scop, dependence *depends, ao_trees earlier,
                           const struct ao_tree *later)
{
    AO_EACH (tree, earlier)
        if (depends(scop, tree, later))
            return true;
    return false;
}

/* What depends on sibling `a` must go below sibling `b`; the rest goes above `a`. */
static bool plan_motion(const struct siblings *s, dependence *depends, int a, int b,
                        struct motion *motion)
{
    struct ao_scop *scop = s->scop;
    for (int i = a + 1; i < b; i++) {
        struct ao_tree *between = s->all.at[i];
        if (is_settled(scop, between))
            return false;
        if (!depends(scop, s->all.at[a], between) &&
            !depends_on_any(scop, depends, motion->down, between))
            AO_PUSH(&scop->pool, motion->up, between);
        else if (!depends(scop, between, s->all.at[b]))
            AO_PUSH(&scop->pool, motion->down, between);
        else
            return false;
    }
    return true;
}

static bool is_call(const struct ao_tree *loop)
{
    return !ao_is_fused(loop) && ao_source_loop(loop)->block_call;
}

static bool share_an_array(struct ao_scop *scop, const struct ao_tree *a, const struct ao_tree *b)
{
    ao_accesses first = ao_instance_accesses(scop, a), second = ao_instance_accesses(scop, b);
    AO_EACH (x, first)
        AO_EACH (y, second)
            if (x->array == y->array)
                return true;
    return false;
}

/* Needs no isl. */
static enum ao_refusal plain_refusal(const struct siblings *s, const struct ao_tree *a,
                                     const struct ao_tree *b, struct ao_reuse *reuse)
{
    struct ao_scop *scop = s->scop;
    *reuse = s->advice->find_reuse(scop, a, b);
    if (!reuse->exists)
        return share_an_array(scop, a, b) ? AO_REFUSE_SHARED_LATER : AO_REFUSE_NOTHING_SHARED;
    if (is_call(a) && is_call(b) && !reuse->is_temporary)
        return AO_REFUSE_NO_GAIN;
    if (ao_share_scalars(scop, a, b))
        return AO_REFUSE_NEEDS_RESULT;
    return ao_may_overlap_unchecked(scop, ao_instance_accesses(scop, a),
                                    ao_instance_accesses(scop, b))
               ? AO_REFUSE_MAY_OVERLAP
               : AO_NO_REFUSAL;
}

static ao_location location_of(const struct ao_tree *loop)
{
    return ao_source_loop(loop)->location;
}

static bool can_fuse(struct ao_scop *scop, const struct ao_tree *tree)
{
    return !tree->statement && !is_settled(scop, tree) &&
           ao_enabled_at(scop->options, AO_FUSE, location_of(tree));
}

/* The loops before sibling `at`, nearest first. */
static ao_ints earlier_loops(const struct siblings *s, int at)
{
    ao_ints loops = {0};
    for (int i = at - 1; i >= 0 && loops.n < FURTHEST_SIBLING; i--)
        if (can_fuse(s->scop, s->all.at[i]))
            AO_PUSH(&s->scop->pool, loops, i);
    return loops;
}

/* The most telling of two reasons. */
static enum ao_refusal main_refusal(enum ao_refusal nearer, enum ao_refusal further)
{
    if (nearer == AO_REFUSE_SHARED_LATER && further == AO_REFUSE_NOTHING_SHARED)
        return nearer;
    return nearer && nearer != AO_REFUSE_NOTHING_SHARED && nearer != AO_REFUSE_SHARED_LATER
               ? nearer
               : further;
}

bool ao_may_fuse(struct ao_scop *scop, const struct ao_advice *advice, const struct ao_tree *loop)
{
    struct siblings s = {scop, advice, loop->parent, loop->parent->children};
    enum ao_refusal refusal = AO_NO_REFUSAL;
    int at = ao_tree_index(loop);
    ao_ints earlier = can_fuse(scop, loop) ? earlier_loops(&s, at) : (ao_ints){0};
    AO_EACH (sibling, earlier) {
        enum ao_refusal why = plain_refusal(&s, s.all.at[sibling], loop, &(struct ao_reuse){0});
        if (!why && !plan_motion(&s, ao_share_scalars, sibling, at, &(struct motion){0}))
            why = AO_REFUSE_CODE_BETWEEN;
        if (!why && advice->is_small_part(scop, s.all.at[sibling], loop))
            why = AO_REFUSE_SMALL_PART;
        if (!why)
            return true;
        refusal = main_refusal(refusal, why);
    }
    if (refusal)
        ao_refused(scop, AO_FUSE, location_of(loop), refusal);
    return false;
}

/* `loop`, run `by` iterations later. */
static struct ao_tree *delayed(struct ao_scop *scop, struct ao_tree *loop, ao_poly by)
{
    if (ao_poly_is_zero(by))
        return loop;
    struct ao_tree *later = ao_loop_beside(scop, loop);
    ao_poly *counters = ao_identity_counters(scop);
    counters[loop->depth] = ao_poly_sub(counters[loop->depth], by);
    AO_EACH (member, later->members) {
        later->members.at[member_at].first = ao_poly_add(member.first, by);
        later->members.at[member_at].last = ao_poly_add(member.last, by);
    }
    AO_EACH (child, loop->children)
        ao_append_copy(scop, later, child, counters);
    return later;
}

/* The least delay of `b` that keeps each of its accesses after those of `a` to the same element. */
static int64_t needed_delay(struct ao_scop *scop, const struct ao_tree *a, const struct ao_tree *b)
{
    ao_accesses first = ao_instance_accesses(scop, a), second = ao_instance_accesses(scop, b);
    int64_t needed = INT64_MIN;
    AO_EACH (x, first)
        AO_EACH (y, second) {
            int64_t distance =
                needed > LONGEST_SHIFT ? needed : ao_greatest_distance(scop, x, y, a->depth);
            needed = distance > needed ? distance : needed;
        }
    return needed < -LONGEST_SHIFT ? 0 : needed;
}

static bool is_always_zero(struct ao_scop *scop, ao_poly p)
{
    return ao_is_nonnegative(scop, p) && ao_is_nonnegative(scop, ao_poly_scale(p, -1));
}

static bool has_unequal_bounds(struct ao_scop *scop, const struct ao_tree *loop)
{
    const struct ao_member *first = &loop->members.at[0];
    AO_EACH (member, loop->members)
        if (!ao_poly_is_constant(ao_poly_sub(member.first, first->first)) ||
            !is_always_zero(scop, ao_size_part(scop, ao_poly_sub(member.last, first->last))))
            return true;
    return false;
}

/* Each further bound multiplies the copies of an innermost loop, so beyond one the guard checks
   that they are equal. Sizes from different descriptors nearly always are. */
static bool reconcile_bounds(struct ao_scop *scop, const struct ao_tree *a, const struct ao_tree *b,
                             bool is_temporary)
{
    const struct ao_member *first = &a->members.at[0], *second = &b->members.at[0];
    ao_poly excess = ao_size_part(scop, ao_poly_sub(second->last, first->last));
    int kinds = has_unequal_bounds(scop, a) + has_unequal_bounds(scop, b) +
                !ao_poly_is_constant(ao_poly_sub(second->first, first->first));
    if (!is_always_zero(scop, excess)) {
        bool is_expected =
            is_temporary || (ao_is_loaded(scop, excess) && (a->depth || !ao_holds_no_loop(b)));
        if (!(is_expected || kinds) || !ao_assume_zero(scop, excess, AO_BECAUSE_SIZE))
            kinds++;
    }
    return kinds <= 1;
}

/* Loops that overlap for sure need no code for the case that they do not. */
static void assume_overlap(struct ao_scop *scop, const struct ao_tree *a, const struct ao_tree *b)
{
    const struct ao_member *first = &a->members.at[0], *second = &b->members.at[0];
    ao_assume_nonnegative(scop, ao_poly_sub(first->last, second->first), AO_BECAUSE_SIZE);
    ao_assume_nonnegative(scop, ao_poly_sub(second->last, first->first), AO_BECAUSE_SIZE);
}

static struct ao_tree *joined(struct ao_scop *scop, const struct ao_tree *a,
                              const struct ao_tree *b)
{
    struct ao_tree *fused = ao_loop_beside(scop, a);
    ao_poly *counters = ao_identity_counters(scop);
    const struct ao_tree *both[] = {a, b};
    fused->members.n = 0;
    for (int i = 0; i < 2; i++) {
        AO_EACH (member, both[i]->members) {
            member.n_children = ao_is_fused(both[i]) ? member.n_children : both[i]->children.n;
            AO_PUSH(&scop->pool, fused->members, member);
        }
        AO_EACH (child, both[i]->children)
            ao_append_copy(scop, fused, child, counters);
    }
    return fused;
}

static void report(struct ao_scop *scop, const struct ao_tree *a, const struct ao_tree *b)
{
    struct ao_outcome *outcome =
        ao_applied(scop, AO_FUSE, location_of(b), "fused with the loop at line %d");
    outcome->other = location_of(a);
    ao_involve(outcome, ao_source_loop(a));
    ao_involve(outcome, ao_source_loop(b));
}

/* Puts `fused` in place of siblings `a` and `b`, and returns where. */
static int replace(struct siblings *s, int a, int b, const struct motion *motion,
                   struct ao_tree *fused)
{
    ao_trees all = {0};
    for (int i = 0; i < a; i++)
        AO_PUSH(&s->scop->pool, all, s->all.at[i]);
    AO_EACH (tree, motion->up)
        AO_PUSH(&s->scop->pool, all, tree);
    AO_PUSH(&s->scop->pool, all, fused);
    AO_EACH (tree, motion->down)
        AO_PUSH(&s->scop->pool, all, tree);
    for (int i = b + 1; i < s->all.n; i++)
        AO_PUSH(&s->scop->pool, all, s->all.at[i]);
    s->all = all;
    return a + motion->up.n;
}

/* On success, `*at` becomes the place of the fused loop. */
static enum ao_refusal fuse(struct siblings *s, int earlier, int *at)
{
    struct ao_scop *scop = s->scop;
    struct ao_tree *a = s->all.at[earlier], *b = s->all.at[*at];
    struct ao_reuse reuse;
    struct motion motion = {0};
    enum ao_refusal refusal = plain_refusal(s, a, b, &reuse);
    if (refusal)
        return refusal;
    b = delayed(scop, b, reuse.lag);
    int64_t needed = needed_delay(scop, a, b);
    if (needed > LONGEST_SHIFT)
        return AO_REFUSE_DEPENDS_FAR;
    if (!plan_motion(s, ao_depends, earlier, *at, &motion))
        return AO_REFUSE_CODE_BETWEEN;
    if (!reconcile_bounds(scop, a, b, reuse.is_temporary))
        return AO_REFUSE_BOUNDS_DIFFER;
    b = delayed(scop, b, ao_number(scop, needed));
    assume_overlap(scop, a, b);
    /* The loops inside fused ones need no remark of their own. */
    if (!ao_is_fused(s->parent))
        report(scop, a, b);
    *at = replace(s, earlier, *at, &motion, joined(scop, a, b));
    return AO_NO_REFUSAL;
}

/* Returns the place of what sibling `at` has become part of. */
static int fuse_backwards(struct siblings *s, int at)
{
    const struct ao_tree *loop = s->all.at[at];
    bool is_reported = !ao_is_fused(s->parent);
    enum ao_refusal refusal = AO_NO_REFUSAL;
    ao_ints earlier = earlier_loops(s, at);
    if (!earlier.n || (is_reported && !ao_may_apply(s->scop, AO_FUSE, location_of(loop))))
        return at;
    AO_EACH (sibling, earlier) {
        enum ao_refusal why = fuse(s, sibling, &at);
        if (!why)
            return fuse_backwards(s, at);
        refusal = main_refusal(refusal, why);
    }
    if (is_reported && !ao_is_fused(loop))
        ao_refused(s->scop, AO_FUSE, location_of(loop), refusal);
    return at;
}

/* Appends the children of `model`, fused, to `parent`. */
static void append_fused(struct ao_scop *scop, const struct ao_advice *advice,
                         struct ao_tree *parent, const struct ao_tree *model)
{
    struct siblings s = {scop, advice, model, model->children};
    ao_poly *counters = ao_identity_counters(scop);
    for (int i = 0; i < s.all.n && !ao_isl_failed(scop); i++)
        if (can_fuse(scop, s.all.at[i]))
            i = fuse_backwards(&s, i);
    AO_EACH (child, s.all) {
        if (child->statement || child->tile > 1)
            ao_append_copy(scop, parent, child, counters);
        else if (ao_is_fused(child) && ao_holds_no_loop(child))
            ao_append_bodies(scop, advice, parent, child);
        else
            append_fused(scop, advice, ao_append_loop(scop, parent, child, counters), child);
    }
}

struct ao_tree *ao_fuse_loops(struct ao_scop *scop, const struct ao_advice *advice,
                              const struct ao_tree *root)
{
    struct ao_tree *fused = ao_new_root(scop);
    append_fused(scop, advice, fused, root);
    return fused;
}
