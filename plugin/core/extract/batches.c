/* Makes one loop of two outer ones that only number the rows of a batch:

       for (b = 0; b < n; b++)                      for (r = 0; r < n * m; r++)
           for (t = 0; t < m; t++)           =>         for (...)
               for (...)                                    f(x[r * w + ...]);
                   f(x[(b * m + t) * w + ...]);

   The order stays. Tiles and panels can then reach across the short inner loop. */
#include "extract/trace.h"
#include "model/assumptions.h"
#include "model/relations.h"

enum {
    LEAST_DEPTH = 4 /* of the nest; a tile needs three loops */
};

/* Whether `p` goes on from the end of `inner` to the next iteration of the loop around it. */
static bool goes_on(const struct ao_node *inner, ao_poly p)
{
    ao_poly step = ao_poly_coefficient(p, inner->depth);
    return !ao_poly_mentions(step, inner->depth - 1) &&
           ao_poly_equal(ao_poly_coefficient(p, inner->depth - 1),
                         ao_poly_mul(step, ao_poly_offset(inner->last, 1)));
}

static bool numbers_rows(struct ao_scop *scop, struct ao_node *inner)
{
    ao_operations operations = ao_operations_in(scop, inner);
    AO_EACH (operation, operations) {
        ao_polys polys = ao_polys_of(scop, operation);
        AO_EACH (p, polys)
            if (!goes_on(inner, p))
                return false;
    }
    ao_nodes loops = ao_loops(scop, inner);
    AO_EACH (loop, loops)
        if (ao_poly_mentions(loop->last, inner->depth - 1) ||
            ao_poly_mentions(loop->last, inner->depth))
            return false;
    return !ao_has_border(ao_leaves(scop, inner));
}

/* `loop` and all that is in it. */
static ao_nodes nodes_in(struct ao_scop *scop, struct ao_node *loop)
{
    ao_nodes nodes = ao_loops(scop, loop), leaves = ao_leaves(scop, loop);
    AO_EACH (leaf, leaves)
        AO_PUSH(&scop->pool, nodes, leaf);
    return nodes;
}

static isl_set *extended(__isl_keep isl_set *outer, __isl_keep isl_set *like)
{
    return isl_set_add_dims(isl_set_copy(outer), isl_dim_set,
                            isl_set_dim(like, isl_dim_set) - isl_set_dim(outer, isl_dim_set));
}

/* `domain`, which lies in `inner`, within the `joined` loop; NULL if it tells rows apart. */
static isl_set *joined_domain(struct ao_scop *scop, __isl_keep isl_set *domain,
                              const struct ao_node *inner, __isl_keep isl_set *joined)
{
    isl_set *own = isl_set_gist(isl_set_copy(domain), extended(inner->domain, domain));
    if (isl_set_involves_dims(own, isl_dim_set, inner->depth - 1, 2) != isl_bool_false)
        return isl_set_free(own);
    own = isl_set_project_out(own, isl_dim_set, inner->depth, 1);
    return own ? ao_keep(scop, isl_set_intersect(own, extended(joined, own))) : NULL;
}

/* As one symbol, since it is the length of one loop. */
static ao_poly count_rows(struct ao_scop *scop, const struct ao_node *outer)
{
    struct ao_symbol rows = {.kind = AO_SYMBOL_RATIO,
                             .value = AO_NONE,
                             .type = scop->symbols.at[0].type,
                             .position = -1};
    ao_poly count =
        ao_poly_mul(ao_poly_offset(outer->last, 1), ao_poly_offset(outer->children.at[0]->last, 1));
    if (!count || ao_poly_is_constant(count))
        return count;
    AO_PUSH(&scop->pool, rows.args, count);
    AO_PUSH(&scop->pool, rows.args, ao_number(scop, 1));
    return ao_symbol_poly(scop, ao_add_symbol(scop, rows));
}

/* Nodes that share a domain go on sharing it. NULL if one of them tells rows apart. */
static isl_set **joined_domains(struct ao_scop *scop, ao_nodes nodes, ao_poly last)
{
    const struct ao_node *inner = nodes.at[0], *outer = inner->parent;
    isl_set *around = ao_traced(scop, ao_preheader_of(scop->fn, outer->loop))->domain;
    isl_set **domains = AO_NEW(&scop->pool, isl_set *, nodes.n);
    ao_sets before = {0};
    AO_EACH (node, nodes) {
        int at = ao_index_of_set(before, node->domain);
        AO_PUSH(&scop->pool, before, node->domain);
        domains[node_at] = at < node_at ? domains[at]
                           : node_at    ? joined_domain(scop, node->domain, inner, domains[0])
                                        : ao_loop_domain(scop, around, outer->depth, last);
        if (!domains[node_at])
            return NULL;
    }
    return domains;
}

static bool fills_box(struct ao_scop *scop, const struct ao_node *outer)
{
    const struct ao_node *inner = outer->children.at[0];
    return ao_is_invariant(scop, outer->last) &&
           isl_set_is_equal(inner->domain, ao_loop_domain(scop, outer->domain, inner->depth,
                                                          inner->last)) == isl_bool_true;
}

static bool join(struct ao_scop *scop, struct ao_node *outer)
{
    struct ao_node *inner = outer->children.at[0];
    if (outer->alternates || !ao_enabled_at(scop->options, AO_TILE, outer->location) ||
        !numbers_rows(scop, inner) || !ao_is_invariant(scop, inner->last) ||
        !(outer->share || fills_box(scop, outer)))
        return false;
    struct ao_assumptions before = ao_save_assumptions(scop);
    ao_poly count = ao_resolve(scop, outer->share ? outer->share : count_rows(scop, outer));
    ao_poly last = ao_poly_offset(count, -1);
    ao_nodes nodes = nodes_in(scop, inner);
    isl_set **domains =
        ao_is_affine(scop, last) && ao_assume_nonnegative(scop, last, AO_BECAUSE_SIZE)
            ? joined_domains(scop, nodes, last)
            : NULL;
    if (!domains) {
        ao_restore_assumptions(scop, before);
        return false;
    }
    ao_poly *counters = ao_identity_counters(scop);
    for (int d = AO_N_COUNTERS - 1; d > outer->depth; d--)
        counters[d] = counters[d - 1];
    counters[outer->depth] = ao_number(scop, 0);
    if (outer->share)
        counters[inner->depth] = ao_poly_add(counters[inner->depth],
                                             ao_resolve(scop, scop->trace->collapsed.first_column));
    AO_EACH (node, nodes) {
        AO_EACH (operation, node->operations)
            ao_compose_operation(scop, operation, counters, node->depth);
        if (node->is_loop)
            node->last = ao_poly_compose(node->last, counters, node->depth);
        node->depth--;
        node->domain = domains[node_at];
    }
    outer->children = inner->children;
    AO_EACH (child, outer->children)
        child->parent = outer;
    outer->last = last;
    outer->domain = inner->domain;
    outer->loop = AO_NONE;
    outer->share = NULL;
    return true;
}

/* NULL unless there is just one. */
static struct ao_node *only_loop_in(const struct ao_node *loop)
{
    struct ao_node *found = NULL;
    AO_EACH (child, loop->children) {
        if (found && child->is_loop)
            return NULL;
        found = child->is_loop ? child : found;
    }
    return found;
}

/* Fusion and temporaries need neighbouring nests to keep the same shape. */
void ao_join_batches(struct ao_scop *scop)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    int depth = 0;
    AO_EACH (array, scop->arrays)
        if (ao_flows_of(array) || array->table || array->buffer)
            return;
    AO_EACH (loop, loops)
        depth = loop->depth >= depth ? loop->depth + 1 : depth;
    for (struct ao_node *outer = only_loop_in(scop->root); outer; outer = only_loop_in(outer)) {
        const struct ao_node *inner = outer->children.n == 1 ? only_loop_in(outer) : NULL;
        bool is_in_share = outer->parent->share;
        if (inner && !is_in_share && !ao_is_innermost(inner) &&
            (outer->share || depth >= LEAST_DEPTH) && join(scop, outer))
            return;
    }
}
