/* Makes the list of checks short, and puts it in the order in which the guard goes through it. */
#include "codegen/codegen.h"

#include "model/context.h"

#include <limits.h>
#include <stdlib.h>

/* A check may rest only on those that the guard has made by then, as it protects later loads. */
static bool is_implied(struct ao_scop *scop, int index, const bool *is_dropped)
{
    const struct ao_check *check = &scop->checks.at[index];
    int position = ao_check_position(scop, check);
    ao_context grounds = scop->facts;
    AO_EACH (other, scop->checks)
        if (other_at != index && other.is_affine && !is_dropped[other_at] &&
            ao_check_position(scop, &other) <= position)
            ao_constrain(scop, &grounds, other.poly);
    return ao_rules_out(scop, &grounds, ao_negation(check->poly));
}

static void drop_implied(struct ao_scop *scop)
{
    bool *is_dropped = AO_NEW(&scop->pool, bool, scop->checks.n);
    AO_EACH (check, scop->checks)
        is_dropped[check_at] = check.is_affine && is_implied(scop, check_at, is_dropped);
    int kept = 0;
    AO_EACH (check, scop->checks)
        if (!is_dropped[check_at])
            scop->checks.at[kept++] = check;
    scop->checks.n = kept;
}

static void join_opposite_bounds(struct ao_scop *scop)
{
    int kept = 0;
    AO_EACH (check, scop->checks) {
        struct ao_check *other = scop->checks.at, *end = other + kept;
        while (other < end &&
               (check.kind != AO_CHECK_NONNEGATIVE || other->kind != AO_CHECK_NONNEGATIVE ||
                !ao_poly_is_zero(ao_poly_add(check.poly, other->poly))))
            other++;
        if (other == end) {
            scop->checks.at[kept++] = check;
            continue;
        }
        other->kind = AO_CHECK_ZERO;
        other->reason = check.reason > other->reason ? check.reason : other->reason;
    }
    scop->checks.n = kept;
}

bool ao_bounds_one_symbol(const struct ao_check *check)
{
    ao_poly p = check->poly;
    return check->kind == AO_CHECK_NONNEGATIVE && p->n && p->at[0].degree == 1 &&
           (p->n == 1 || !p->at[1].degree);
}

bool ao_compares_arrays(const struct ao_check *check)
{
    return check->kind >= AO_CHECK_NO_ALIAS && check->reason != AO_BECAUSE_LAYOUT;
}

static bool equates_two_integers(const struct ao_scop *scop, const struct ao_check *check)
{
    ao_poly p = check->poly;
    return check->kind == AO_CHECK_ZERO && p->n == 2 && p->at[0].degree == 1 &&
           p->at[1].degree == 1 && p->at[0].coefficient == -p->at[1].coefficient &&
           !(ao_kinds(scop, p) & AO_SYMBOL_NOT_INTEGER);
}

/* The work comes first, so that small calls leave at one test; then the other sizes, and what makes
   later checks simpler. */
static int rank_of(const struct ao_scop *scop, const struct ao_check *check)
{
    bool is_size = check->reason == AO_BECAUSE_SIZE;
    if (ao_bounds_one_symbol(check))
        return is_size ? 1 : 3;
    if (equates_two_integers(scop, check))
        return 2;
    if (check->tables[0])
        return check->tables[1] ? 7 : 6;
    return check->kind == AO_CHECK_NO_ALIAS ? 5 : is_size ? 0 : 4;
}

/* Among the sizes, the highest floor is the likeliest to turn a call away. */
static int64_t floor_of(const struct ao_check *check)
{
    bool is_floor = check->reason == AO_BECAUSE_SIZE && ao_bounds_one_symbol(check);
    return is_floor ? -ao_poly_constant_term(check->poly) : 0;
}

struct ranked_check {
    int position, rank, index;
    struct ao_check check;
};

static int compare_ranked(const void *left, const void *right)
{
    const struct ranked_check *a = left, *b = right;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    if (a->rank != b->rank)
        return a->rank - b->rank;
    if (floor_of(&a->check) != floor_of(&b->check))
        return floor_of(&a->check) > floor_of(&b->check) ? -1 : 1;
    return a->index - b->index;
}

/* A check goes before the loads that it protects. Comparing arrays protects none, and comes last.
 */
static void sort_checks(struct ao_scop *scop)
{
    struct ranked_check *order = AO_NEW(&scop->pool, struct ranked_check, scop->checks.n);
    AO_EACH (check, scop->checks)
        order[check_at] = (struct ranked_check){
            ao_compares_arrays(&check) ? INT_MAX : ao_check_position(scop, &check),
            rank_of(scop, &check), check_at, check};
    qsort(order, scop->checks.n, sizeof *order, compare_ranked);
    for (int i = 0; i < scop->checks.n; i++)
        scop->checks.at[i] = order[i].check;
}

static bool is_in_product(const struct ao_scop *scop, int symbol)
{
    AO_EACH (parameter, scop->parameters)
        for (int d = 0; d < parameter.degree; d++)
            if (parameter.degree > 1 && parameter.symbols[d] == symbol)
                return true;
    return false;
}

static ao_poly renamed(struct ao_scop *scop, ao_poly p, int from, int to)
{
    ao_poly result = ao_poly_substitute(p, from, ao_symbol_poly(scop, to));
    return result ? result : p;
}

static ao_polys all_renamed(struct ao_scop *scop, ao_polys polys, int from, int to)
{
    ao_polys results = {0};
    AO_EACH (p, polys)
        AO_PUSH(&scop->pool, results, renamed(scop, p, from, to));
    return results;
}

/* Once two symbols have been found equal, one stands for both. With a pitch that is the width,
   an array's span becomes the product that the guard has already bounded. */
static void use_equality(struct ao_scop *scop, int index)
{
    ao_poly p = scop->checks.at[index].poly;
    int replaced = is_in_product(scop, p->at[0].symbols[0]);
    int from = p->at[replaced].symbols[0], to = p->at[!replaced].symbols[0];
    for (int i = index + 1; i < scop->checks.n; i++) {
        struct ao_check *check = &scop->checks.at[i];
        if (check->kind != AO_CHECK_BRANCH)
            check->poly = renamed(scop, check->poly, from, to);
        for (struct ao_bounds *span = check->spans; span < check->spans + 2; span++) {
            span->lows = all_renamed(scop, span->lows, from, to);
            span->highs = all_renamed(scop, span->highs, from, to);
        }
    }
}

void ao_order_checks(struct ao_scop *scop)
{
    drop_implied(scop);
    join_opposite_bounds(scop);
    sort_checks(scop);
    AO_EACH (check, scop->checks)
        if (equates_two_integers(scop, &check))
            use_equality(scop, check_at);
}
