/* Narrows the domain of each piece of a border to the iterations that it is for. Pieces for the
   same iterations get the same set, which spares isl from comparing them later. */
#include "extract/trace.h"
#include "model/context.h"
#include "model/relations.h"

struct restricted {
    isl_set *whole, *part;
    ao_polys restrictions;
    bool is_empty;
};

typedef AO_LIST(struct restricted) known_parts;

/* Those that neither the loops' bounds nor a tighter one imply. */
static ao_polys needed_restrictions(struct ao_scop *scop, const struct ao_node *leaf)
{
    ao_polys tightest = {0};
    AO_EACH (each, leaf->restrictions) {
        ao_poly p = ao_resolve(scop, each);
        if (ao_ceiling(scop, leaf, ao_poly_scale(p, -1)) > 0)
            ao_add_extreme(scop, &tightest, p, -1);
    }
    return tightest;
}

static bool includes(ao_polys all, ao_polys some)
{
    AO_EACH (p, some) {
        bool is_found = false;
        AO_EACH (other, all)
            is_found |= ao_poly_equal(p, other);
        if (!is_found)
            return false;
    }
    return true;
}

static struct restricted restrict_domain(struct ao_scop *scop, const struct ao_node *leaf,
                                         known_parts *known)
{
    struct restricted result = {leaf->domain, leaf->domain, needed_restrictions(scop, leaf), false};
    AO_EACH (other, *known)
        if (other.whole == result.whole && other.restrictions.n == result.restrictions.n &&
            includes(other.restrictions, result.restrictions))
            return other;
    AO_EACH (p, result.restrictions)
        result.part = ao_keep(scop, isl_set_intersect(isl_set_copy(result.part),
                                                      ao_nonnegative_set(scop, p, leaf->depth)));
    result.is_empty = ao_is_empty(ao_in_lean_context(scop, isl_set_copy(result.part)));
    AO_PUSH(&scop->pool, *known, result);
    return result;
}

void ao_restrict_domains(struct ao_scop *scop)
{
    known_parts known = {0};
    ao_nodes leaves = ao_leaves(scop, scop->root);
    AO_EACH (leaf, leaves) {
        if (!leaf->restrictions.n)
            continue;
        struct restricted restricted = restrict_domain(scop, leaf, &known);
        leaf->domain = restricted.part;
        if (restricted.is_empty && leaf->parent->children.n > 1)
            ao_remove_child(leaf);
    }
}
