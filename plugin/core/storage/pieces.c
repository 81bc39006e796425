/* Splits a read by where its value comes from, so that each piece can be forwarded:

       for (i = 0; i < n - 1; i++)                for (i = 0; i < n; i++) {
           t[i] = a[i + 1];                           if (i < n - 1)
       t[n - 1] = a[0];                   =>              v = t[i];    // a[i + 1]
       for (i = 0; i < n; i++) {                      if (i == n - 1)
           v = t[i];                                      v = t[i];    // a[0]

   As with a clamped index, isl then cuts the loop where the pieces change. */
#include "storage/copies.h"

#include "model/context.h"
#include "model/relations.h"

#include <isl/constraint.h>

enum {
    MOST_PIECES = 16,   /* of a leaf */
    MOST_CUTS = 4,      /* along one counter */
    MOST_WIDE_CUTS = 2, /* of those, the ones that are not at a known distance from an end */
    WIDEST_BORDER = 16, /* iterations */
    MOST_COPIED_OPERATIONS = 2400
};

/* The iterations in which none of the polynomials is negative. */
typedef AO_LIST(ao_polys) parts;

struct gathering {
    struct ao_scop *scop;
    parts found;
};

static isl_stat add_constraint(isl_constraint *constraint, void *user)
{
    struct gathering *g = user;
    ao_polys *part = &g->found.at[g->found.n - 1];
    ao_poly p = ao_poly_of_aff(g->scop, isl_constraint_get_aff(constraint));
    AO_PUSH(&g->scop->pool, *part, p);
    if (isl_constraint_is_equality(constraint) == isl_bool_true)
        AO_PUSH(&g->scop->pool, *part, ao_poly_scale(p, -1));
    isl_constraint_free(constraint);
    return p ? isl_stat_ok : isl_stat_error;
}

static isl_stat add_part(isl_basic_set *part, void *user)
{
    struct gathering *g = user;
    AO_PUSH(&g->scop->pool, g->found, (ao_polys){0});
    isl_stat status = isl_basic_set_dim(part, isl_dim_div)
                          ? isl_stat_error
                          : isl_basic_set_foreach_constraint(part, add_constraint, g);
    isl_basic_set_free(part);
    return status;
}

/* Disjoint parts of the iterations of `read`, each with one source. None if one has a stride. */
static parts parts_by_source(struct ao_scop *scop, const struct ao_access *read)
{
    struct gathering g = {scop, {0}};
    AO_EACH (flow, ao_flows_of(read->array)->flows) {
        if (flow.read != read)
            continue;
        isl_set *served = isl_set_coalesce(isl_map_range(isl_set_unwrap(isl_set_copy(flow.pairs))));
        isl_set *all = isl_set_intersect_params(isl_set_copy(read->leaf->domain),
                                                ao_lean_context(scop, AO_ALL_PARAMETERS));
        served = ao_keep(scop, isl_set_make_disjoint(isl_set_gist(served, all)));
        if (isl_set_foreach_basic_set(served, add_part, &g) != isl_stat_ok)
            return (parts){0};
    }
    return g.found;
}

static int count_sources(const struct ao_access *read)
{
    int count = 0;
    AO_EACH (flow, ao_flows_of(read->array)->flows)
        count += flow.read == read;
    return count;
}

/* Pieces for the same iterations share one set, which spares isl from comparing them later. */
static isl_set *shared_domain(const struct ao_node *piece, isl_set *domain)
{
    AO_EACH (other, piece->parent->children)
        if (!other->is_loop && ao_polys_equal(other->restrictions, piece->restrictions) &&
            isl_set_is_equal(other->domain, domain) == isl_bool_true)
            return other->domain;
    return domain;
}

/* NULL if `leaf` never runs in that part. */
static struct ao_node *piece_of(struct ao_scop *scop, const struct ao_node *leaf, ao_polys part)
{
    struct ao_node *piece = ao_copy_leaf(scop, leaf);
    isl_set *domain = isl_set_copy(leaf->domain);
    piece->is_border_piece = true;
    piece->restrictions = (ao_polys){0};
    AO_EACH (p, leaf->restrictions)
        AO_PUSH(&scop->pool, piece->restrictions, p);
    AO_EACH (p, part) {
        AO_PUSH(&scop->pool, piece->restrictions, p);
        domain = isl_set_intersect(domain, ao_nonnegative_set(scop, p, leaf->depth));
    }
    piece->domain = shared_domain(piece, ao_keep(scop, domain));
    return ao_is_empty(ao_in_lean_context(scop, isl_set_copy(piece->domain))) ? NULL : piece;
}

/* Whether `piece` runs in a few iterations at one end of a loop only. */
static bool is_rim(struct ao_scop *scop, const struct ao_node *piece)
{
    AO_EACH (p, piece->restrictions)
        if (ao_ceiling(scop, piece, p) < WIDEST_BORDER)
            return true;
    return false;
}

/* The usual one comes first, as the estimate counts no other. None if it cannot be split. */
static ao_nodes pieces_of(struct ao_scop *scop, struct ao_node *leaf, const struct ao_array *array)
{
    ao_nodes pieces = {0};
    ao_accesses reads = ao_accesses_in(scop, leaf, array);
    AO_PUSH(&scop->pool, pieces, leaf);
    AO_EACH (read, reads) {
        if (count_sources(read) < 2)
            continue;
        parts some = parts_by_source(scop, read);
        ao_nodes finer = {0};
        if (!leaf->depth || some.n * pieces.n > MOST_PIECES)
            return finer;
        AO_EACH (coarse, pieces)
            AO_EACH (part, some) {
                struct ao_node *piece = piece_of(scop, coarse, part);
                if (piece)
                    AO_PUSH(&scop->pool, finer, piece);
            }
        pieces = finer;
    }
    for (int i = 1; i < pieces.n && is_rim(scop, pieces.at[0]); i++) {
        struct ao_node *rim = pieces.at[0];
        pieces.at[0] = pieces.at[i];
        pieces.at[i] = rim;
    }
    return pieces;
}

/* Adds the place where `p` changes its sign to the cuts along `counter`, unless that is an end. */
static void add_cut(struct ao_scop *scop, const struct ao_node *leaf, ao_poly p, int counter,
                    ao_polys *cuts)
{
    if (!ao_poly_mentions(p, counter) || ao_ceiling(scop, leaf, ao_poly_scale(p, -1)) <= 0)
        return;
    p = ao_poly_trend(ao_poly_coefficient(p, counter)) > 0 ? p : ao_negation(p);
    AO_EACH (cut, *cuts)
        if (ao_poly_equal(cut, p))
            return;
    AO_PUSH(&scop->pool, *cuts, p);
}

/* isl needs a copy of the body for each stretch between cuts, and for each order of those. */
static bool has_few_copies(struct ao_scop *scop, const struct ao_node *loop, ao_nodes body)
{
    double operations = 0;
    AO_EACH (child, body)
        operations += !child->is_border_piece;
    for (int counter = 0; counter <= loop->depth; counter++) {
        ao_polys cuts = {0};
        int wide = 0;
        AO_EACH (leaf, body)
            AO_EACH (p, leaf->restrictions)
                add_cut(scop, loop, p, counter, &cuts);
        AO_EACH (cut, cuts)
            wide += ao_ceiling(scop, loop, cut) >= WIDEST_BORDER &&
                    ao_ceiling(scop, loop, ao_negation(cut)) >= WIDEST_BORDER;
        if (cuts.n > MOST_CUTS || wide > MOST_WIDE_CUTS)
            return false;
        operations *= (1 + cuts.n) * (wide ? wide : 1);
    }
    return operations <= MOST_COPIED_OPERATIONS;
}

/* The children that `loop` gets; none if it cannot be split. */
static ao_nodes split_body(struct ao_scop *scop, const struct ao_node *loop,
                           const struct ao_array *array)
{
    ao_nodes body = {0};
    AO_EACH (child, loop->children) {
        ao_nodes pieces = child->is_loop ? (ao_nodes){&child, 1} : pieces_of(scop, child, array);
        if (!pieces.n)
            return pieces;
        AO_EACH (piece, pieces)
            AO_PUSH(&scop->pool, body, piece);
    }
    return body.n == loop->children.n || has_few_copies(scop, loop, body) ? body : (ao_nodes){0};
}

bool ao_split_by_source(struct ao_scop *scop, const struct ao_array *array)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_PUSH(&scop->pool, loops, scop->root);
    ao_nodes *bodies = AO_NEW(&scop->pool, ao_nodes, loops.n);
    AO_EACH (loop, loops)
        if (!(bodies[loop_at] = split_body(scop, loop, array)).n)
            return false;
    AO_EACH (loop, loops) {
        /* The flows of any temporary in a piece are those of the leaf that it replaces. */
        AO_EACH (leaf, bodies[loop_at]) {
            ao_accesses accesses =
                leaf->is_border_piece ? ao_accesses_in(scop, leaf, NULL) : (ao_accesses){0};
            AO_EACH (access, accesses)
                ao_forget_flows(access->array);
        }
        loop->children = bodies[loop_at];
    }
    return true;
}
