#include "scop/dependences.h"

#include "guard/guard.h"
#include "scop/context.h"
#include "scop/relations.h"

#include <string.h>

enum {
    SHORT_LEAD = 4
};

enum {
    READS = 1,
    WRITES = 2,
    WRITES_EDOM = 4 /* all that a square root can do to errno, so the order does not matter */
};

/* How `node` uses each variable, with errno after the last. */
static unsigned char *variable_uses(struct ao_scop *scop, struct ao_node *node)
{
    unsigned char *uses = AO_NEW(&scop->pool, unsigned char, scop->variables.n + 1);
    ao_statements statements = ao_statements_in(scop, node);
    AO_EACH (statement, statements) {
        ao_ints read = ao_variables_read(scop, statement);
        AO_EACH (variable, read)
            uses[variable] |= READS;
        if (statement->result != AO_NONE)
            uses[statement->result] |= WRITES;
        if (statement->sets_errno)
            uses[scop->variables.n] |=
                strncmp(scop->fn->insns[statement->insn].callee, "sqrt", 4) ? WRITES : WRITES_EDOM;
        if (statement->may_use_errno)
            uses[scop->variables.n] |= READS;
    }
    return uses;
}

bool ao_share_variables(struct ao_scop *scop, struct ao_node *a, struct ao_node *b)
{
    const unsigned char *first = variable_uses(scop, a), *second = variable_uses(scop, b);
    for (int v = 0; v <= scop->variables.n; v++)
        if (first[v] && second[v] && (first[v] | second[v]) != READS &&
            (first[v] | second[v]) != WRITES_EDOM)
            return true;
    return false;
}

static bool could_conflict(const struct ao_access *a, const struct ao_access *b)
{
    return a->array == b->array && (a->is_write || b->is_write);
}

static isl_map *conflicts(struct ao_scop *scop, const struct ao_access *a,
                          const struct ao_access *b, int depth)
{
    isl_map *first = ao_touched(scop, a);
    isl_map *pairs = isl_map_apply_range(first, isl_map_reverse(ao_touched(scop, b)));
    for (int d = 0; d < depth; d++)
        pairs = isl_map_equate(pairs, isl_dim_in, d, isl_dim_out, d);
    return isl_map_intersect_params(pairs, ao_lean_context(scop, AO_ALL_ATOMS));
}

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

/* What subscripts that differ by a constant say of the lead, whatever the loops' bounds: its one
   possible value, INT64_MIN if the accesses never meet, or INT64_MAX if they say nothing. Most
   accesses are of this kind, and isl takes a hundred times as long. */
static int64_t plain_lead(const struct ao_access *a, const struct ao_access *b, int depth)
{
    int64_t lead = INT64_MAX;
    if (!ao_is_one_element(a) || !ao_is_one_element(b))
        return lead;
    for (int d = 0; d < a->array->dimensions.n; d++) {
        ao_poly subscript = a->subscripts[d], distance = ao_poly_sub(b->subscripts[d], subscript);
        if (!ao_poly_is_constant(distance) || ao_is_far_bound(distance))
            continue;
        int64_t gap = ao_poly_constant_term(distance), granule = granule_of(subscript, depth);
        if (granule ? gap % granule : gap)
            return INT64_MIN;
        if (granule && !granule_of(subscript, depth + 1))
            lead = gap / ao_poly_constant_term(ao_poly_coefficient(subscript, depth));
    }
    return lead;
}

bool ao_conflict(struct ao_scop *scop, const struct ao_access *a, const struct ao_access *b,
                 int depth)
{
    return could_conflict(a, b) && plain_lead(a, b, depth) != INT64_MIN &&
           !ao_is_empty(isl_map_wrap(conflicts(scop, a, b, depth)));
}

int64_t ao_greatest_lead(struct ao_scop *scop, const struct ao_access *a, const struct ao_access *b,
                         int depth)
{
    if (!could_conflict(a, b))
        return INT64_MIN;
    /* Bounds can rule a lead out, which matters only if it is positive, and then only in borders
       and short loops. */
    int64_t lead = plain_lead(a, b, depth);
    if (lead <= 0 || (lead <= SHORT_LEAD && !a->leaf->is_border_piece && !b->leaf->is_border_piece))
        return lead;
    isl_map *pairs = conflicts(scop, b, a, depth);
    pairs = isl_map_project_out(pairs, isl_dim_in, depth + 1, b->leaf->depth - depth - 1);
    pairs = isl_map_project_out(pairs, isl_dim_out, depth + 1, a->leaf->depth - depth - 1);
    return ao_greatest(isl_map_deltas(pairs), depth);
}

bool ao_depends(struct ao_scop *scop, struct ao_node *earlier, struct ao_node *later)
{
    ao_accesses first = ao_accesses_in(scop, earlier, NULL),
                second = ao_accesses_in(scop, later, NULL);
    if (ao_share_variables(scop, earlier, later) || ao_may_overlap_unchecked(scop, first, second))
        return true;
    AO_EACH (a, first)
        AO_EACH (b, second)
            if (ao_conflict(scop, a, b, earlier->depth))
                return true;
    return false;
}
