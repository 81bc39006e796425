/* Builds and walks schedule trees. */
#include "model/plan.h"

struct ao_tree *ao_new_root(struct ao_scop *scop)
{
    struct ao_tree *root = AO_NEW(&scop->pool, struct ao_tree, 1);
    *root = (struct ao_tree){.depth = -1, .tile = 1};
    AO_PUSH(&scop->pool, root->members, ((struct ao_member){.loop = scop->root, 0}));
    return root;
}

void ao_append(struct ao_scop *scop, struct ao_tree *parent, struct ao_tree *child)
{
    child->parent = parent;
    child->depth = parent->depth + 1;
    AO_PUSH(&scop->pool, parent->children, child);
}

static void add_original(struct ao_scop *scop, struct ao_tree *parent, const struct ao_node *loop,
                         ao_poly *counters, int *next)
{
    AO_EACH (child, loop->children) {
        struct ao_statement *statement =
            *next < scop->statements.n ? scop->statements.at[*next] : NULL;
        if (!child->is_loop && !(statement && statement->leaves.at[0] == child))
            continue;
        struct ao_tree *tree = AO_NEW(&scop->pool, struct ao_tree, 1);
        ao_append(scop, parent, tree);
        if (child->is_loop) {
            tree->tile = 1;
            AO_PUSH(&scop->pool, tree->members,
                    ((struct ao_member){child, child->first, child->last, 0}));
            add_original(scop, tree, child, counters, next);
        } else {
            tree->statement = statement;
            tree->counters = counters;
            ++*next;
        }
    }
}

struct ao_tree *ao_original_tree(struct ao_scop *scop)
{
    struct ao_tree *root = ao_new_root(scop);
    add_original(scop, root, scop->root, ao_identity_counters(scop), &(int){0});
    return root;
}

struct ao_tree *ao_loop_beside(struct ao_scop *scop, const struct ao_tree *model)
{
    struct ao_tree *loop = AO_NEW(&scop->pool, struct ao_tree, 1);
    *loop = (struct ao_tree){.parent = model->parent,
                             .depth = model->depth,
                             .tile = model->tile,
                             .size = model->size,
                             .kind = model->kind,
                             .corner = model->corner,
                             .is_piece = model->is_piece,
                             .packs = model->packs};
    AO_EACH (member, model->members)
        AO_PUSH(&scop->pool, loop->members, member);
    return loop;
}

struct ao_tree *ao_append_loop(struct ao_scop *scop, struct ao_tree *parent,
                               const struct ao_tree *model, const ao_poly *counters)
{
    struct ao_tree *loop = ao_loop_beside(scop, model);
    AO_EACH (member, model->members) {
        loop->members.at[member_at].first = ao_poly_compose(member.first, counters, model->depth);
        loop->members.at[member_at].last = ao_poly_compose(member.last, counters, model->depth);
    }
    ao_append(scop, parent, loop);
    return loop;
}

static struct ao_tree *append_leaf(struct ao_scop *scop, struct ao_tree *parent,
                                   const struct ao_tree *model, const ao_poly *counters)
{
    int depth = model->statement->loop->depth + 1;
    struct ao_tree *leaf = AO_NEW(&scop->pool, struct ao_tree, 1);
    leaf->statement = model->statement;
    leaf->counters = AO_NEW(&scop->pool, ao_poly, depth);
    for (int d = 0; d < depth; d++)
        leaf->counters[d] = ao_poly_compose(model->counters[d], counters, model->depth);
    AO_EACH (condition, model->conditions)
        AO_PUSH(&scop->pool, leaf->conditions, ao_poly_compose(condition, counters, model->depth));
    ao_append(scop, parent, leaf);
    return leaf;
}

struct ao_tree *ao_append_copy(struct ao_scop *scop, struct ao_tree *parent,
                               const struct ao_tree *model, ao_poly *counters)
{
    if (model->statement)
        return append_leaf(scop, parent, model, counters);
    struct ao_tree *loop = ao_append_loop(scop, parent, model, counters);
    counters[model->depth] = ao_symbol_poly(scop, loop->depth);
    AO_EACH (child, model->children)
        ao_append_copy(scop, loop, child, counters);
    return loop;
}

struct ao_tree *ao_copy_tree(struct ao_scop *scop, const struct ao_tree *root)
{
    struct ao_tree *copy = ao_new_root(scop);
    ao_poly *counters = ao_identity_counters(scop);
    AO_EACH (child, root->children)
        ao_append_copy(scop, copy, child, counters);
    return copy;
}

static void collect(struct ao_scop *scop, const struct ao_tree *tree, bool loops, ao_trees *found)
{
    if (!tree->statement == loops && tree->depth >= 0)
        AO_PUSH(&scop->pool, *found, (struct ao_tree *)tree);
    AO_EACH (child, tree->children)
        collect(scop, child, loops, found);
}

ao_trees ao_tree_leaves(struct ao_scop *scop, const struct ao_tree *tree)
{
    ao_trees leaves = {0};
    collect(scop, tree, false, &leaves);
    return leaves;
}

ao_trees ao_tree_loops(struct ao_scop *scop, const struct ao_tree *tree)
{
    ao_trees loops = {0};
    collect(scop, tree, true, &loops);
    return loops;
}

ao_trees *ao_scalar_users(struct ao_scop *scop, const struct ao_tree *root)
{
    ao_trees leaves = ao_tree_leaves(scop, root);
    ao_trees *users = AO_NEW(&scop->pool, ao_trees, scop->variables.n);
    AO_EACH (leaf, leaves) {
        AO_EACH (variable, leaf->statement->writes)
            AO_PUSH(&scop->pool, users[variable], leaf);
        AO_EACH (variable, leaf->statement->reads)
            if (!ao_has_item(leaf->statement->writes, variable))
                AO_PUSH(&scop->pool, users[variable], leaf);
    }
    return users;
}

/* The outermost, so that no piece holds another. */
static const struct ao_tree *piece_around(const struct ao_tree *leaf, int private_loops)
{
    const struct ao_tree *piece = NULL;
    for (const struct ao_tree *loop = leaf->parent; loop; loop = loop->parent)
        piece = loop->is_piece && ao_source_loop(loop)->depth < private_loops ? loop : piece;
    return piece;
}

ao_trees ao_take_piece(struct ao_scop *scop, ao_trees *users, int variable)
{
    ao_trees all = *users, taken = {0}, left = {0};
    int private_loops = scop->private_depths[variable];
    *users = left;
    AO_EACH (user, all) {
        const struct ao_tree *piece = piece_around(user, private_loops);
        if (!piece)
            return all;
        if (piece == piece_around(all.at[0], private_loops))
            AO_PUSH(&scop->pool, taken, user);
        else
            AO_PUSH(&scop->pool, left, user);
    }
    *users = left;
    return taken;
}

bool ao_stays_in_pieces(const struct ao_scop *scop, ao_trees users, int variable)
{
    AO_EACH (user, users) {
        if (!user->conditions.n || scop->private_depths[variable] <= user->statement->loop->depth)
            return false;
        AO_EACH (other, users) {
            bool is_beside = false;
            AO_EACH (copy, users)
                is_beside |= copy->statement == other->statement && copy->parent == user->parent &&
                             ao_run_alike(user, copy);
            if (!is_beside)
                return false;
        }
    }
    return true;
}

struct ao_tree *ao_tree_ancestor(const struct ao_tree *tree, int depth)
{
    while (tree->depth > depth)
        tree = tree->parent;
    return (struct ao_tree *)tree;
}

struct ao_tree *ao_tree_common(const struct ao_tree *a, const struct ao_tree *b)
{
    a = ao_tree_ancestor(a, b->depth);
    b = ao_tree_ancestor(b, a->depth);
    while (a != b || a->statement) {
        a = a->parent;
        b = b->parent;
    }
    return (struct ao_tree *)a;
}

int ao_tree_index(const struct ao_tree *child)
{
    AO_EACH (sibling, child->parent->children)
        if (sibling == child)
            return sibling_at;
    return AO_NONE;
}

bool ao_holds_no_loop(const struct ao_tree *loop)
{
    AO_EACH (child, loop->children)
        if (!child->statement)
            return false;
    return true;
}

bool ao_is_fused(const struct ao_tree *loop)
{
    return loop->members.n > 1;
}

bool ao_is_ragged(const struct ao_tree *loop)
{
    AO_EACH (member, loop->members)
        if (!ao_poly_equal(member.first, loop->members.at[0].first) ||
            !ao_poly_equal(member.last, loop->members.at[0].last))
            return true;
    return false;
}

bool ao_has_tiles(const struct ao_tree *tree)
{
    AO_EACH (child, tree->children)
        if (ao_has_tiles(child))
            return true;
    return tree->tile > 1 || tree->size;
}

const struct ao_node *ao_source_loop(const struct ao_tree *loop)
{
    return loop->members.at[0].loop;
}

struct ao_tree *ao_innermost_lanes(const struct ao_tree *loop)
{
    while (loop->children.n == 1 && loop->children.at[0]->kind != AO_LOOP_PLAIN)
        loop = loop->children.at[0];
    return loop->kind != AO_LOOP_PLAIN && ao_holds_no_loop(loop) ? (struct ao_tree *)loop : NULL;
}

struct ao_node *ao_untouched_call(struct ao_scop *scop, const struct ao_plan *plan,
                                  const struct ao_tree *loop)
{
    struct ao_node *call = loop->statement ? NULL : ao_source_loop(loop)->block_call;
    if (!call || call->depth != loop->depth)
        return NULL;
    ao_trees loops = ao_tree_loops(scop, loop), leaves = ao_tree_leaves(scop, loop);
    AO_EACH (inner, loops)
        if (ao_is_fused(inner) || ao_source_loop(inner)->block_call != call || inner->size)
            return NULL;
    AO_EACH (leaf, leaves) {
        for (int d = 0; d < leaf->depth; d++)
            if (leaf->depth != leaf->statement->loop->depth + 1 || leaf->conditions.n ||
                ao_poly_as_symbol(leaf->counters[d]) != d)
                return NULL;
        AO_EACH (access, leaf->statement->accesses)
            if (ao_mapping_of(plan, access->array, AO_NONE))
                return NULL;
    }
    return call;
}
