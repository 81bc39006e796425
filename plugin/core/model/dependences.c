#include "model/dependences.h"

#include "model/context.h"
#include "model/relations.h"

enum {
    SHORT_DISTANCE = 4
};

bool ao_is_one_element(const struct ao_access *access)
{
    const struct ao_array *array = access->array;
    return access->subscripts &&
           ao_poly_equal(access->size, array->dimensions.at[array->dimensions.n - 1].stride);
}

/* The greatest common divisor of the steps that `subscript` takes in the loops from `depth` in. */
static int64_t granule_of(ao_poly subscript, int depth)
{
    int64_t granule = 0;
    for (int i = 0; i < subscript->n; i++) {
        const struct ao_term *term = &subscript->at[i];
        if (term->degree && depth <= term->symbols[0] && term->symbols[0] < AO_N_COUNTERS)
            granule = ao_gcd(granule, term->coefficient);
    }
    return granule;
}

/* What subscripts that differ by a constant say of the distance, whatever the loops' bounds: its
   one possible value, INT64_MIN if the accesses never meet, or INT64_MAX if they say nothing. Most
   accesses are of this kind, and isl takes a hundred times as long. */
static int64_t uniform_distance(const struct ao_access *a, const struct ao_access *b, int depth)
{
    int64_t found = INT64_MAX;
    if (!ao_is_one_element(a) || !ao_is_one_element(b))
        return found;
    for (int d = 0; d < a->array->dimensions.n; d++) {
        ao_poly subscript = a->subscripts[d], distance = ao_poly_sub(b->subscripts[d], subscript);
        if (!ao_poly_is_constant(distance) || ao_is_far_bound(distance))
            continue;
        int64_t gap = ao_poly_constant_term(distance), granule = granule_of(subscript, depth);
        if (granule ? gap % granule : gap)
            return INT64_MIN;
        if (granule && !granule_of(subscript, depth + 1))
            found = gap / ao_poly_constant_term(ao_poly_coefficient(subscript, depth));
    }
    return found;
}

static bool could_conflict(const struct ao_access *a, const struct ao_access *b)
{
    return a->array == b->array && (a->is_write || b->is_write);
}

isl_map *ao_in_order(isl_map *pairs, int common, bool is_first_in_text)
{
    isl_map *ordered = isl_map_empty(isl_map_get_space(pairs));
    for (int d = 0; d < common && isl_map_plain_is_empty(pairs) == isl_bool_false; d++) {
        isl_map *carried = isl_map_order_lt(isl_map_copy(pairs), isl_dim_in, d, isl_dim_out, d);
        if (isl_map_is_empty(carried) == isl_bool_true)
            isl_map_free(carried);
        else
            ordered = isl_map_union(ordered, carried);
        pairs = isl_map_equate(pairs, isl_dim_in, d, isl_dim_out, d);
    }
    if (is_first_in_text && isl_map_is_empty(pairs) != isl_bool_true)
        return isl_map_union(ordered, pairs);
    isl_map_free(pairs);
    return ordered;
}

static isl_set *compute_dependence(struct ao_scop *scop, const struct ao_access *source,
                                   const struct ao_access *sink)
{
    ao_context context = scop->context;
    isl_map *first = ao_touched(scop, source);
    isl_map *pairs = isl_map_apply_range(first, isl_map_reverse(ao_touched(scop, sink)));
    /* What a plan assumes may be taken back. */
    scop->context = scop->dependence_context;
    pairs = isl_set_unwrap(ao_in_lean_context(scop, isl_map_wrap(pairs)));
    scop->context = context;
    int common = ao_common_loop(source->leaf, sink->leaf)->depth + 1;
    return ao_keep(scop, isl_map_wrap(ao_in_order(pairs, common, source->number < sink->number)));
}

isl_set *ao_dependence(struct ao_scop *scop, const struct ao_access *source,
                       const struct ao_access *sink)
{
    if (!could_conflict(source, sink) || uniform_distance(source, sink, 0) == INT64_MIN)
        return NULL;
    if (!scop->dependences)
        scop->dependences = AO_NEW(&scop->pool, isl_set *, scop->n_accesses * scop->n_accesses);
    isl_set **known = &scop->dependences[source->number * scop->n_accesses + sink->number];
    if (!*known)
        *known = compute_dependence(scop, source, sink);
    return isl_set_plain_is_empty(*known) == isl_bool_true ? NULL : *known;
}

isl_map *ao_dependence_in_plan(struct ao_scop *scop, const struct ao_access *source,
                               const struct ao_access *sink)
{
    const struct ao_tree *from = source->leaf->place, *to = sink->leaf->place;
    isl_set *dependence = ao_dependence(scop, source->origin, sink->origin);
    if (!dependence) {
        isl_space *space = isl_space_from_domain(ao_counter_space(scop, from->depth));
        return isl_map_empty(isl_space_add_dims(space, isl_dim_out, to->depth));
    }
    isl_map *pairs = isl_set_unwrap(isl_set_copy(dependence));
    for (int d = 0; d < source->private_depth; d++)
        pairs = isl_map_equate(pairs, isl_dim_in, d, isl_dim_out, d);
    return ao_pairs_in_plan(scop, pairs, from, to);
}

static isl_map *conflicts(struct ao_scop *scop, const struct ao_access *a,
                          const struct ao_access *b, int depth)
{
    isl_map *pairs = ao_dependence_in_plan(scop, a, b);
    pairs = isl_map_union(pairs, isl_map_reverse(ao_dependence_in_plan(scop, b, a)));
    for (int d = 0; d < depth; d++)
        pairs = isl_map_equate(pairs, isl_dim_in, d, isl_dim_out, d);
    return isl_set_unwrap(ao_in_lean_context(scop, isl_map_wrap(pairs)));
}

bool ao_may_conflict(struct ao_scop *scop, const struct ao_access *a, const struct ao_access *b,
                     int depth)
{
    if (!could_conflict(a, b) || uniform_distance(a, b, depth) == INT64_MIN)
        return false;
    return !a->origin || !b->origin || !ao_is_empty(isl_map_wrap(conflicts(scop, a, b, depth)));
}

int64_t ao_greatest_distance(struct ao_scop *scop, const struct ao_access *a,
                             const struct ao_access *b, int depth)
{
    if (!could_conflict(a, b))
        return INT64_MIN;
    /* Bounds can rule a distance out, which matters only if it is positive, and then only in
       borders and short loops. */
    int64_t distance = uniform_distance(a, b, depth);
    if (distance <= 0 || !a->origin || !b->origin ||
        (distance <= SHORT_DISTANCE && !a->leaf->is_border_piece && !b->leaf->is_border_piece))
        return distance;
    isl_map *pairs = conflicts(scop, b, a, depth);
    pairs = isl_map_project_out(pairs, isl_dim_in, depth + 1, b->leaf->depth - depth - 1);
    pairs = isl_map_project_out(pairs, isl_dim_out, depth + 1, a->leaf->depth - depth - 1);
    return ao_greatest(isl_map_deltas(pairs), depth);
}

static bool writes_what_it_uses(const struct ao_statement *writer, const struct ao_statement *user)
{
    AO_EACH (variable, writer->writes)
        if (ao_has_item(user->reads, variable) || ao_has_item(user->writes, variable))
            return true;
    return false;
}

bool ao_statements_share_scalars(const struct ao_statement *a, const struct ao_statement *b)
{
    unsigned both = a->errno_use | b->errno_use;
    if (a->errno_use && b->errno_use && both != AO_READS_ERRNO && both != AO_WRITES_EDOM)
        return true;
    return writes_what_it_uses(a, b) || writes_what_it_uses(b, a);
}

bool ao_share_scalars(struct ao_scop *scop, const struct ao_tree *a, const struct ao_tree *b)
{
    ao_trees first = ao_tree_leaves(scop, a), second = ao_tree_leaves(scop, b);
    AO_EACH (x, first)
        AO_EACH (y, second)
            if (ao_statements_share_scalars(x->statement, y->statement))
                return true;
    return false;
}

bool ao_depends(struct ao_scop *scop, const struct ao_tree *earlier, const struct ao_tree *later)
{
    if (ao_share_scalars(scop, earlier, later))
        return true;
    ao_accesses first = ao_instance_accesses(scop, earlier),
                second = ao_instance_accesses(scop, later);
    if (ao_may_overlap_unchecked(scop, first, second))
        return true;
    AO_EACH (a, first)
        AO_EACH (b, second)
            if (ao_may_conflict(scop, a, b, earlier->depth))
                return true;
    return false;
}
