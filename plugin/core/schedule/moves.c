/* The one move behind interchange, distribution, unroll-and-jam and tiling: cut a loop into strips,
   and sink the loop over each strip to the inside of the whole body.

       for (x = 0; x < w; x++) {            for (x0 = 0; x0 < w; x0 += 8) {
           s = 0;                               for (x = x0; x < x0 + 8; x++)
           for (y = 0; y < h; y++)     =>           s = 0;
               s += a[y][x];                    for (y = 0; y < h; y++)
           b[x] = s;                                for (x = x0; x < x0 + 8; x++)
       }                                                s += a[y][x];
                                                for (x = x0; x < x0 + 8; x++)
                                                    b[x] = s;
                                            }

   Without strips this interchanges the loops. Expansion then gives `s` a copy for each x. Nothing
   here asks whether the move is legal. */
#include "schedule/schedule.h"

#include <string.h>

struct sinking {
    struct ao_scop *scop;
    struct ao_move move;
    const struct ao_tree *loop; /* that moves */
    int target_depth;           /* of the loops that the source has around the target */
    ao_poly strip_start;        /* its counter at the start of a strip */
};

static ao_poly *copy_counters(struct ao_scop *scop, const ao_poly *counters)
{
    return memcpy(AO_NEW(&scop->pool, ao_poly, AO_N_COUNTERS), counters,
                  AO_N_COUNTERS * sizeof *counters);
}

static int deepest_statement(const struct ao_tree *tree)
{
    int deepest = tree->statement ? tree->statement->loop->depth + 1 : 0;
    AO_EACH (child, tree->children) {
        int depth = deepest_statement(child);
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest;
}

/* Loops with less work than the target's keep their order, and are only distributed. */
static bool enters(const struct sinking *s, const struct ao_tree *child)
{
    if (child->statement || (s->move.stop && ao_source_loop(child->parent) == s->move.stop))
        return false;
    return child->size || deepest_statement(child) >= s->target_depth;
}

static bool is_innermost_work(const struct sinking *s, const struct ao_tree *model)
{
    return ao_holds_no_loop(model) && deepest_statement(model) >= s->target_depth;
}

static struct ao_tree *append_sunk_loop(struct sinking *s, struct ao_tree *parent,
                                        const struct ao_tree *model, ao_poly *counters)
{
    struct ao_tree *sunk = ao_append_loop(s->scop, parent, s->loop, counters);
    ao_poly lane = ao_symbol_poly(s->scop, sunk->depth);
    sunk->size = s->move.strip ? s->move.strip : s->loop->size;
    sunk->kind = is_innermost_work(s, model) ? s->move.lanes : AO_LOOP_PLAIN;
    counters[s->loop->depth] = s->move.strip ? ao_poly_add(s->strip_start, lane) : lane;
    if (s->move.skew && is_innermost_work(s, model) && model != s->loop)
        counters[model->depth] =
            ao_poly_sub(counters[model->depth], ao_poly_scale(lane, s->move.skew));
    return sunk;
}

/* Appends the children of `model` to `parent`, with the loop sunk into them. */
static void append_sunk(struct sinking *s, struct ao_tree *parent, const struct ao_tree *model,
                        const ao_poly *outer_counters)
{
    struct ao_tree *sunk = NULL;
    ao_poly *counters = NULL;
    AO_EACH (child, model->children) {
        if (enters(s, child)) {
            counters = copy_counters(s->scop, outer_counters);
            struct ao_tree *loop = ao_append_loop(s->scop, parent, child, counters);
            counters[child->depth] = ao_symbol_poly(s->scop, loop->depth);
            append_sunk(s, loop, child, counters);
            sunk = NULL;
            continue;
        }
        /* Each loop that is only distributed gets a copy of its own, and stays a perfect nest. */
        if (!sunk || !child->statement || !model->children.at[child_at - 1]->statement) {
            counters = copy_counters(s->scop, outer_counters);
            sunk = append_sunk_loop(s, parent, model, counters);
        }
        ao_append_copy(s->scop, sunk, child, counters);
    }
}

static void append_sinking(struct sinking *s, struct ao_tree *parent, ao_poly *counters)
{
    s->strip_start = ao_poly_compose(s->loop->members.at[0].last, counters, s->loop->depth);
    if (s->move.strip) {
        parent = ao_append_loop(s->scop, parent, s->loop, counters);
        parent->tile *= s->move.strip;
        parent->size /= s->move.strip;
        parent->packs = s->move.packs;
        s->strip_start = ao_poly_scale(ao_symbol_poly(s->scop, parent->depth), s->move.strip);
    }
    counters[s->loop->depth] = s->strip_start;
    append_sunk(s, parent, s->loop, counters);
}

/* Has the leaves in `tree` run on one side of `last`, in the counter of the source's `loop`. */
static void cut_leaves(struct ao_scop *scop, const struct ao_tree *tree, const struct ao_node *loop,
                       ao_poly last, bool is_past)
{
    ao_trees leaves = ao_tree_leaves(scop, tree);
    AO_EACH (leaf, leaves) {
        if (leaf->statement->loop != loop)
            continue;
        ao_poly left = ao_poly_sub(last, leaf->counters[loop->depth]);
        AO_PUSH(&scop->pool, leaf->conditions, is_past ? ao_negation(left) : left);
    }
}

/* In a triangular solve, each sum's last terms need the sums just before it:

       for (i0 by 4) {
           for (k = 0; k < i0; k++)
               for (i = i0; i < i0 + 4; i++)
                   s[i] -= a[i][k] * x[k];
           for (i = i0; i < i0 + 4; i++) {
               for (k = i0; k < i; k++)
                   s[i] -= a[i][k] * x[k];
               x[i] = s[i] / a[i][i];
           }
       } */
static void append_rectangle(struct sinking *s, struct ao_tree *parent, ao_poly *counters)
{
    const struct ao_tree *whole = s->loop;
    const struct ao_node *triangle = s->move.stop;
    struct ao_tree head = *whole;
    int at = 0;
    while (whole->children.at[at]->statement || ao_source_loop(whole->children.at[at]) != triangle)
        at++;
    head.children.n = at + 1;
    s->move.stop = NULL;
    struct ao_tree *strips = ao_append_loop(s->scop, parent, whole, counters);
    strips->tile = s->move.strip;
    counters[whole->depth] = s->strip_start =
        ao_poly_scale(ao_symbol_poly(s->scop, strips->depth), s->move.strip);
    ao_poly last =
        ao_poly_compose(whole->children.at[at]->members.at[0].last, counters, whole->depth + 1);
    append_sunk(s, strips, &head, counters);
    cut_leaves(s->scop, strips, triangle, last, false);
    struct ao_tree *rest = append_sunk_loop(s, strips, whole, counters);
    for (int i = at; i < whole->children.n; i++)
        ao_append_copy(s->scop, rest, whole->children.at[i], counters);
    rest->children.at[0]->corner = s->move.strip;
    cut_leaves(s->scop, rest, triangle, last, true);
}

/* The point is in the source's counters, as is each leaf's own count of the loop. */
static void append_split(struct sinking *s, struct ao_tree *parent, ao_poly *counters)
{
    for (int side = -1; side <= 1; side++) {
        ao_trees leaves =
            ao_tree_leaves(s->scop, ao_append_copy(s->scop, parent, s->loop, counters));
        AO_EACH (leaf, leaves) {
            int depth = s->move.loop->depth;
            ao_poly past = ao_poly_sub(leaf->counters[depth],
                                       ao_poly_compose(s->move.point, leaf->counters, depth));
            if (side >= 0)
                AO_PUSH(&s->scop->pool, leaf->conditions, ao_poly_offset(past, -side));
            if (side <= 0)
                AO_PUSH(&s->scop->pool, leaf->conditions,
                        ao_poly_offset(ao_poly_scale(past, -1), side));
        }
    }
}

static void append_moved(struct sinking *s, struct ao_tree *parent, const struct ao_tree *model,
                         ao_poly *counters)
{
    if (model == s->loop && s->move.kind == AO_MOVE_SPLIT) {
        append_split(s, parent, counters);
    } else if (model == s->loop && s->move.kind == AO_MOVE_TILE_TRIANGLES) {
        ao_append_triangles(s->scop, parent, model, s->move, copy_counters(s->scop, counters));
    } else if (model == s->loop && s->move.kind == AO_MOVE_SINK_RECTANGLE) {
        append_rectangle(s, parent, copy_counters(s->scop, counters));
    } else if (model == s->loop) {
        append_sinking(s, parent, copy_counters(s->scop, counters));
    } else if (ao_tree_ancestor(s->loop, model->depth) != model) {
        ao_append_copy(s->scop, parent, model, counters);
    } else {
        struct ao_tree *loop = ao_append_loop(s->scop, parent, model, counters);
        counters[model->depth] = ao_symbol_poly(s->scop, loop->depth);
        AO_EACH (child, model->children)
            append_moved(s, loop, child, counters);
    }
}

/* After a split the target has three leaves, and the outer two have the work. */
static ao_trees leaves_of(struct ao_scop *scop, const struct ao_tree *root, int target)
{
    ao_trees leaves = ao_tree_leaves(scop, root), own = {0};
    AO_EACH (leaf, leaves)
        if (leaf->statement->number == target)
            AO_PUSH(&scop->pool, own, leaf);
    return own;
}

static int height_of(const struct ao_tree *tree)
{
    int height = tree->depth;
    AO_EACH (child, tree->children) {
        int below = height_of(child);
        height = below > height ? below : height;
    }
    return height;
}

static struct ao_tree *make_move(struct ao_scop *scop, const struct ao_tree *root,
                                 const struct ao_tree *leaf, struct ao_move move)
{
    struct sinking s = {scop, move, leaf->parent, leaf->statement->loop->depth + 1, NULL};
    while (ao_source_loop(s.loop) != move.loop)
        s.loop = s.loop->parent;
    if (height_of(root) + (move.strip > 0) + (move.across > 0) >= AO_N_COUNTERS)
        return NULL;
    struct ao_tree *moved = ao_new_root(scop);
    ao_poly *counters = ao_identity_counters(scop);
    AO_EACH (child, root->children)
        append_moved(&s, moved, child, counters);
    return moved;
}

struct ao_tree *ao_make_moves(struct ao_scop *scop, const struct ao_tree *nest, int target,
                              ao_moves moves)
{
    struct ao_tree *root = (struct ao_tree *)nest;
    AO_EACH (move, moves)
        for (int at = 0; root && (!at || move.kind < AO_MOVE_SPLIT); at += 2) {
            ao_trees leaves = leaves_of(scop, root, move.sake ? move.sake->number : target);
            if (at >= leaves.n)
                break;
            root = make_move(scop, root, leaves.at[at], move);
        }
    return root;
}
