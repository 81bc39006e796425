/* Makes one long loop of a perfect nest over contiguous rows:

       for (i = 0; i < n; i++)               for (j = 0; j < n * m; j++)
           for (j = 0; j < m; j++)      =>       a[j] += b[j];
               a[i * p + j] += b[i * p + j];

   If only the run time can tell that p is m, the nest stays and its bounds are chosen in the
   guard: 1 by n * m if so, else n by m. */
#include "stride/stride.h"

#include "cost/cost.h"
#include "guard/guard.h"
#include "scop/context.h"
#include "scop/relations.h"
#include "scop/trace.h"

#include <stdlib.h>

enum {
    LONG_ROW = 64,
    COLLAPSE_PAYS_FROM = 32
};

static ao_poly count_of(const struct ao_node *loop)
{
    return ao_poly_offset(loop->last, 1);
}

static bool is_box(struct ao_scop *scop, const struct ao_node *loop)
{
    return loop->parent && !loop->strip && !loop->has_unequal_bounds &&
           ao_poly_is_zero(loop->first) && ao_is_fixed(scop, loop->last);
}

/* Adds what must be zero for each access to go on from one run of `inner`, which covers `count`
   elements, straight to the next iteration of `outer`. False if that cannot be. */
static bool find_gaps(struct ao_scop *scop, const struct ao_node *outer, struct ao_node *inner,
                      ao_poly count, ao_polys *gaps)
{
    if (!is_box(scop, outer) || outer->children.n != 1)
        return false;
    ao_statements statements = ao_statements_in(scop, inner);
    AO_EACH (statement, statements)
        AO_EACH (input, statement->inputs)
            if (ao_poly_mentions(input.poly, outer->depth) ||
                ao_poly_mentions(input.poly, inner->depth))
                return false;
    ao_accesses accesses = ao_accesses_in(scop, inner, NULL);
    AO_EACH (access, accesses) {
        ao_poly row = ao_poly_coefficient(access->address, outer->depth), step = ao_step(access);
        ao_poly gap = ao_poly_sub(row, ao_poly_mul(step, count));
        if (ao_poly_is_zero(gap) && !access->rolling)
            continue;
        if (access->rolling || !ao_is_fixed(scop, gap) || ao_poly_is_constant(gap) ||
            ao_poly_is_zero(step) || ao_poly_is_zero(row) || !ao_poly_exact_quotient(gap, step))
            return false;
        AO_PUSH(&scop->pool, *gaps, ao_poly_exact_quotient(gap, step));
    }
    return true;
}

/* One row must not read what another writes. */
static bool is_elementwise(struct ao_scop *scop, struct ao_node *loop)
{
    ao_accesses accesses = ao_accesses_in(scop, loop, NULL);
    AO_EACH (a, accesses)
        AO_EACH (b, accesses)
            if (a->is_write && a->array == b->array && !ao_poly_equal(a->address, b->address))
                return false;
    return true;
}

static bool can_collapse(struct ao_scop *scop, struct ao_node *loop, ao_polys *gaps)
{
    return loop->depth > 0 && !loop->block_call && ao_is_innermost(loop) && is_box(scop, loop) &&
           !(ao_poly_is_constant(loop->last) && ao_poly_constant_term(loop->last) >= LONG_ROW) &&
           ao_enabled_at(scop->options, AO_STRIDE, loop->location) &&
           find_gaps(scop, loop->parent, loop, count_of(loop), gaps) &&
           is_elementwise(scop, loop) && ao_body_class(scop, loop, false) == AO_VECTOR;
}

/* A loop that reads beside its own element stops short of the row's end. */
static bool reads_neighbours(struct ao_scop *scop, struct ao_node *loop)
{
    ao_accesses accesses = ao_accesses_in(scop, loop, NULL);
    AO_EACH (a, accesses)
        AO_EACH (b, accesses) {
            ao_poly distance = ao_poly_sub(a->address, b->address);
            int64_t step = llabs(ao_poly_constant_term(ao_step(a)));
            if (a->array == b->array && step &&
                (!ao_poly_is_constant(distance) || ao_poly_constant_term(distance) >= step))
                return true;
        }
    return false;
}

/* With nothing else to gain, the rows must be likely to be contiguous. A descriptor's usually
   are, but a pitch is passed apart from the width because it may differ. */
bool ao_may_collapse(struct ao_scop *scop, struct ao_node *loop)
{
    ao_polys gaps = {0};
    if (!can_collapse(scop, loop, &gaps) ||
        ao_is_negligible(scop, ao_guess_iterations(loop), scop->weight))
        return false;
    AO_EACH (gap, gaps)
        if ((!ao_is_loaded(scop, gap) || reads_neighbours(scop, loop)) &&
            !scop->options->unlimited_cost)
            return false;
    return true;
}

/* Beside another gain, any chance of contiguous rows is worth a choice of bounds. */
static bool may_collapse_too(struct ao_scop *scop, struct ao_node *loop)
{
    ao_polys gaps = {0};
    return can_collapse(scop, loop, &gaps) &&
           (!gaps.n || !reads_neighbours(scop, loop) || scop->options->unlimited_cost);
}

static ao_poly choose(struct ao_scop *scop, ao_polys gaps, ao_poly if_contiguous, ao_poly otherwise)
{
    if (!gaps.n || !if_contiguous)
        return if_contiguous;
    struct ao_symbol choice = {.kind = AO_SYMBOL_CHOICE,
                               .value = AO_NONE,
                               .type = scop->symbols.at[0].type,
                               .position = -1};
    AO_PUSH(&scop->pool, choice.args, if_contiguous);
    AO_PUSH(&scop->pool, choice.args, otherwise);
    AO_EACH (gap, gaps)
        AO_PUSH(&scop->pool, choice.args, gap);
    return ao_symbol_poly(scop, ao_add_symbol(scop, choice));
}

/* The iterations of `inner` by the bounds of the loops from `outermost` in. */
static isl_set *box_domain(struct ao_scop *scop, isl_set *outside, struct ao_node *outermost,
                           struct ao_node *inner)
{
    for (int d = outermost->depth; d <= inner->depth; d++)
        outside = ao_loop_domain(scop, outside, ao_ancestor(inner, d));
    return outside;
}

/* The iterations of the loops around `outer`, if every leaf of `inner` fills the box in them. */
static isl_set *domain_around_box(struct ao_scop *scop, struct ao_node *outer,
                                  struct ao_node *inner)
{
    isl_set *around =
        ao_keep(scop, isl_set_project_out(isl_set_copy(inner->children.at[0]->domain), isl_dim_set,
                                          outer->depth, inner->depth + 1 - outer->depth));
    isl_set *box = box_domain(scop, around, outer, inner);
    isl_set *checked = NULL;
    AO_EACH (leaf, inner->children) {
        if (leaf->domain != checked && !ao_are_equal(scop, box, leaf->domain))
            return NULL;
        checked = leaf->domain;
    }
    return around;
}

static bool has_other_gains(const struct ao_scop *scop, const struct ao_node *nest)
{
    AO_EACH (outcome, scop->outcomes)
        if (!outcome.refusal && outcome.first_insn <= nest->last_insn &&
            nest->first_insn <= outcome.last_insn)
            return true;
    return false;
}

/* A loop that gained only if its rows were long now gains if the whole is. */
static void lengthen_rows(struct ao_scop *scop, ao_poly before, ao_poly after)
{
    for (int i = 0; i < scop->outcomes.n; i++)
        if (ao_poly_equal(scop->outcomes.at[i].work, before))
            scop->outcomes.at[i].work = after;
}

static void collapse(struct ao_scop *scop, struct ao_node *inner, bool is_alone)
{
    ao_polys gaps = {0};
    ao_poly row = count_of(inner), count = row, inner_last = inner->last;
    ao_poly *lasts = AO_NEW(&scop->pool, ao_poly, inner->depth);
    struct ao_node *outermost = inner;
    isl_set *around = NULL;
    for (struct ao_node *outer = inner->parent; find_gaps(scop, outer, inner, count, &gaps);
         outer = outer->parent) {
        isl_set *outside = domain_around_box(scop, outer, inner);
        count = ao_poly_mul(count, count_of(outer));
        if (!outside || !ao_is_affine(scop, count))
            break;
        /* With nothing else to gain, rows that are not contiguous might as well fall back. */
        for (; is_alone && !around && gaps.n; gaps.n--)
            if (!ao_assume_zero(scop, gaps.at[gaps.n - 1], AO_BECAUSE_LAYOUT))
                return;
        lasts[outer->depth] = choose(scop, gaps, ao_number(scop, 0), outer->last);
        inner_last = choose(scop, gaps, ao_poly_offset(count, -1), inner_last);
        outermost = outer;
        around = outside;
    }
    if (!around)
        return;
    inner->last = inner_last;
    inner->loop = AO_NONE;
    for (int d = outermost->depth; d < inner->depth; d++)
        ao_ancestor(inner, d)->last = lasts[d];
    isl_set *domain = box_domain(scop, around, outermost, inner);
    AO_EACH (leaf, inner->children)
        leaf->domain = domain;
    lengthen_rows(scop, row, count_of(inner));
    if (!outermost->was_flat || outermost->is_fused)
        ao_applied(scop, AO_STRIDE, ao_ancestor(inner, 0), outermost, COLLAPSE_PAYS_FROM,
                   "contiguous rows run as one long loop")
            ->work = count_of(inner);
}

void ao_collapse_nests(struct ao_scop *scop)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_EACH (loop, loops) {
        bool is_alone = !has_other_gains(scop, ao_ancestor(loop, 0));
        if (loop->should_vectorise &&
            (is_alone ? ao_may_collapse(scop, loop) : may_collapse_too(scop, loop)) &&
            ao_may_apply(scop, AO_STRIDE, loop->location))
            collapse(scop, loop, is_alone);
    }
}
