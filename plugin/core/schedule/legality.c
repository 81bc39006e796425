/* A quick test of a candidate, which spares isl most of the illegal ones. It knows only scalars,
   and accesses whose addresses differ by whole steps of their loops. What it lets pass is still
   checked.

   In a[y][x] += a[y - 1][x + 1] the distance is (1, -1), so x cannot go outside y. */
#include "schedule/schedule.h"

#include "model/dependences.h"

#include <stdlib.h>

enum {
    ANY = INT32_MAX, /* a distance that can be anything */
    LONGEST_SKEW = 4
};

/* Between the iterations of two statements, in each of the source's loops around both. */
struct distances {
    int n;
    int64_t at[AO_MAX_DEPTH];
};

static int loops_shared(const struct ao_statement *a, const struct ao_statement *b)
{
    return ao_common_loop(a->leaves.at[0], b->leaves.at[0])->depth + 1;
}

/* How far the step of loop `d` goes: more for a product of more sizes. */
static double reach(ao_poly step)
{
    return ao_poly_is_constant(step) ? (double)llabs(ao_poly_constant_term(step))
                                     : 0x1p40 * step->at[0].degree;
}

/* The iterations after `a` at which `b` touches the same element; false if that is not plain. */
static bool find_distances(const struct ao_access *a, const struct ao_access *b,
                           struct distances *found)
{
    ao_poly rest = ao_poly_sub(a->address, b->address), steps[AO_MAX_DEPTH];
    for (int d = 0; d < AO_MAX_DEPTH; d++)
        if (!rest || ao_poly_mentions(rest, d) ||
            (d >= found->n && ao_poly_mentions(a->address, d)))
            return false;
    for (int d = 0; d < found->n; d++) {
        if (!(steps[d] = ao_poly_coefficient(a->address, d)))
            return false;
        found->at[d] = ANY;
    }
    for (int longest = 0; longest != AO_NONE;) {
        longest = AO_NONE;
        for (int d = 0; d < found->n; d++)
            if (found->at[d] == ANY && steps[d]->n &&
                (longest == AO_NONE || reach(steps[d]) > reach(steps[longest])))
                longest = d;
        if (longest == AO_NONE)
            break;
        ao_poly unused, times = ao_poly_divide(rest, steps[longest], &unused);
        int64_t count = ao_poly_constant_term(times), step = ao_poly_constant_term(steps[longest]);
        if (ao_poly_is_constant(steps[longest])) {
            int64_t bytes = ao_poly_constant_term(rest);
            count = (bytes + (bytes < 0 ? -1 : 1) * ((llabs(step) - 1) / 2)) / step;
        }
        if (llabs(count) >= ANY)
            return false;
        found->at[longest] = count;
        rest = ao_poly_sub(rest, ao_poly_scale(steps[longest], count));
    }
    return ao_poly_is_zero(rest);
}

static int sign_of(int64_t number)
{
    return (number > 0) - (number < 0);
}

/* Whether the plan can run `to` first, where the source runs it `exact` iterations after `from`. */
static bool is_reversed(const struct ao_tree *from, const struct ao_tree *to,
                        const struct distances *exact)
{
    const struct ao_tree *common = ao_tree_common(from, to);
    for (int depth = 0; depth <= common->depth; depth++) {
        const struct ao_tree *loop = ao_tree_ancestor(common, depth);
        int source = ao_source_loop(loop)->depth;
        int64_t distance = source < exact->n ? exact->at[source] : 0;
        if (loop->size && llabs(distance) >= loop->size * loop->tile)
            return false;
        if (distance < 0 || (distance > 0 && loop->tile == 1 && loop->kind != AO_LOOP_VECTOR))
            return distance < 0;
    }
    int depth = common->depth + 1;
    return ao_tree_index(ao_tree_ancestor(to, depth)) <
           ao_tree_index(ao_tree_ancestor(from, depth));
}

static bool is_any_reversed(const struct ao_tree *a, const struct ao_tree *b,
                            struct distances distances, int from)
{
    for (int d = from; d < distances.n; d++) {
        if (distances.at[d] != ANY)
            continue;
        ao_charge(1);
        for (distances.at[d] = -1; distances.at[d] <= 1; distances.at[d]++)
            if (is_any_reversed(a, b, distances, d + 1))
                return true;
        return false;
    }
    int order = 0;
    for (int d = 0; d < distances.n && !order; d++)
        order = sign_of(distances.at[d]);
    if (!order)
        return false;
    for (int d = 0; d < distances.n; d++)
        distances.at[d] *= order;
    return order > 0 ? is_reversed(a, b, &distances) : is_reversed(b, a, &distances);
}

static bool is_skewed(const struct ao_tree *leaf)
{
    for (int d = 0; d <= leaf->statement->loop->depth; d++)
        AO_EACH (term, *leaf->counters[d])
            if (term.degree && term.coefficient < 0)
                return true;
    return false;
}

static bool reverses_memory(struct ao_scop *scop, const struct ao_tree *a, const struct ao_tree *b)
{
    struct distances distances = {loops_shared(a->statement, b->statement), {0}};
    AO_EACH (store, a->statement->accesses)
        AO_EACH (other, b->statement->accesses)
            if (store->is_write && store->array == other->array && !store->array->temporary &&
                find_distances(store, other, &distances) && is_any_reversed(a, b, distances, 0)) {
                scop->conflict = (struct ao_conflict){.accesses = {store, other}};
                return true;
            }
    return false;
}

static bool reverses_scalars(const struct ao_scop *scop, const struct ao_tree *a,
                             const struct ao_tree *b)
{
    struct distances distances = {loops_shared(a->statement, b->statement), {0}};
    int private_loops = distances.n;
    AO_EACH (variable, a->statement->writes)
        if (ao_has_item(b->statement->reads, variable) &&
            scop->private_depths[variable] < private_loops)
            private_loops = scop->private_depths[variable];
    for (int d = private_loops; d < distances.n; d++)
        distances.at[d] = ANY;
    return private_loops < distances.n && is_any_reversed(a, b, distances, 0);
}

enum ao_refusal ao_screen_order(struct ao_scop *scop, const struct ao_tree *root)
{
    ao_trees leaves = ao_tree_leaves(scop, root);
    AO_EACH (a, leaves)
        AO_EACH (b, leaves) {
            if (a->conditions.n || b->conditions.n)
                continue;
            if (reverses_scalars(scop, a, b)) {
                scop->conflict = (struct ao_conflict){.statements = {a->statement, b->statement}};
                return AO_REFUSE_SCALAR_CARRIED;
            }
            if (!is_skewed(a) && !is_skewed(b) && reverses_memory(scop, a, b))
                return AO_REFUSE_DEPENDENCE;
        }
    return AO_NO_REFUSAL;
}

int64_t ao_least_skew(struct ao_scop *scop, const struct ao_tree *loop, const struct ao_node *outer)
{
    ao_accesses accesses = ao_instance_accesses(scop, loop);
    struct distances distances = {loop->depth + 1, {0}};
    int64_t skew = 0;
    AO_EACH (store, accesses)
        AO_EACH (other, accesses) {
            if (!store->is_write || store->array != other->array ||
                !find_distances(store, other, &distances))
                continue;
            int64_t rows = distances.at[outer->depth], columns = distances.at[loop->depth];
            if (rows == ANY)
                rows = -sign_of(columns);
            if (columns != ANY && rows * columns < 0) {
                int64_t needed = (llabs(columns) + llabs(rows) - 1) / llabs(rows);
                skew = needed > skew ? needed : skew;
            }
        }
    return skew <= LONGEST_SKEW ? skew : 0;
}
