/* Makes one long loop of a perfect nest over contiguous rows:

       for (i = 0; i < n; i++)               for (j = 0; j < n * m; j++)
           for (j = 0; j < m; j++)      =>       a[j] += b[j];
               a[i * p + j] += b[i * p + j];

   If only the run time can tell that p is m, the nest stays and its bounds are chosen in the
   guard: 1 by n * m if so, else n by m. The order of the iterations stays. */
#include "schedule/schedule.h"

#include "model/context.h"
#include "model/relations.h"
#include "model/vectors.h"

static ao_poly last_of(const struct ao_tree *loop)
{
    return loop->members.at[0].last;
}

static ao_poly count_of(const struct ao_tree *loop)
{
    return ao_poly_offset(last_of(loop), 1);
}

static bool is_box(struct ao_scop *scop, const struct ao_tree *loop)
{
    return loop->parent && loop->tile == 1 && !loop->size &&
           ao_poly_is_zero(loop->members.at[0].first) && ao_is_invariant(scop, last_of(loop));
}

/* Adds what must be zero for each access to go on from one run of `body`, which covers `count`
   elements, straight to the next iteration of `outer`. False if that cannot be. */
static bool find_gaps(struct ao_scop *scop, const struct ao_tree *outer, ao_nodes body,
                      ao_poly count, ao_polys *gaps)
{
    if (!is_box(scop, outer) || outer->children.n != 1)
        return false;
    ao_operations operations = ao_operations_of(scop, body);
    AO_EACH (operation, operations)
        AO_EACH (input, operation->inputs)
            if (ao_poly_mentions(input.poly, outer->depth) ||
                ao_poly_mentions(input.poly, body.at[0]->depth - 1))
                return false;
    ao_accesses accesses = ao_accesses_of(scop, body);
    AO_EACH (access, accesses) {
        ao_poly row = ao_poly_coefficient(access->address, outer->depth), step = ao_step(access);
        ao_poly gap = ao_poly_sub(row, ao_poly_mul(step, count));
        if (ao_poly_is_zero(gap) && !access->rolling)
            continue;
        if (access->rolling || !ao_is_invariant(scop, gap) || ao_poly_is_constant(gap) ||
            ao_poly_is_zero(step) || ao_poly_is_zero(row) || !ao_poly_exact_quotient(gap, step))
            return false;
        AO_PUSH(&scop->pool, *gaps, ao_poly_exact_quotient(gap, step));
    }
    return true;
}

/* One row must not read what another writes, as the marks are those of one row. */
static bool is_elementwise(struct ao_scop *scop, ao_nodes body)
{
    ao_accesses accesses = ao_accesses_of(scop, body);
    AO_EACH (a, accesses)
        AO_EACH (b, accesses)
            if (a->is_write && a->array == b->array && !ao_poly_equal(a->address, b->address))
                return false;
    return true;
}

static bool should_collapse(struct ao_scop *scop, const struct ao_advice *advice,
                            const struct ao_plan *plan, const struct ao_tree *loop, bool is_alone)
{
    ao_polys gaps = {0};
    if (loop->depth == 0 || !ao_holds_no_loop(loop) || !is_box(scop, loop) || loop->promotions.n ||
        ao_source_loop(loop)->block_call ||
        !ao_enabled_at(scop->options, AO_STRIDE, ao_source_loop(loop)->location))
        return false;
    ao_nodes body = ao_body(scop, plan, loop);
    return find_gaps(scop, loop->parent, body, count_of(loop), &gaps) &&
           is_elementwise(scop, body) && ao_body_class(scop, body, 0) == AO_VECTOR &&
           advice->joins_rows(scop, loop, gaps, is_alone);
}

bool ao_may_collapse(struct ao_scop *scop, const struct ao_advice *advice,
                     const struct ao_plan *plan, const struct ao_tree *loop)
{
    return should_collapse(scop, advice, plan, loop, true);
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

/* Whether every leaf of `inner` fills the box of the loops from `outer` in. */
static bool fills_box(struct ao_scop *scop, const struct ao_tree *outer,
                      const struct ao_tree *inner)
{
    isl_set *box = isl_set_copy(ao_leaf_domain(scop, inner->children.at[0]));
    box = ao_keep(
        scop, isl_set_project_out(box, isl_dim_set, outer->depth, inner->depth + 1 - outer->depth));
    for (int d = outer->depth; d <= inner->depth; d++)
        box = ao_loop_domain(scop, box, d, last_of(ao_tree_ancestor(inner, d)));
    isl_set *checked = NULL;
    AO_EACH (leaf, inner->children) {
        if (ao_leaf_domain(scop, leaf) != checked && !ao_are_equal(scop, box, leaf->domain))
            return false;
        checked = leaf->domain;
    }
    return true;
}

static void collapse(struct ao_scop *scop, const struct ao_plan *plan, struct ao_tree *inner,
                     bool is_alone)
{
    ao_polys gaps = {0};
    ao_nodes body = ao_body(scop, plan, inner);
    ao_poly count = count_of(inner), inner_last = last_of(inner);
    const struct ao_tree *outermost = NULL;
    for (struct ao_tree *outer = inner->parent; find_gaps(scop, outer, body, count, &gaps);
         outer = outer->parent) {
        count = ao_poly_mul(count, count_of(outer));
        if (!ao_is_affine(scop, count) || !fills_box(scop, outer, inner))
            break;
        /* With nothing else to gain, rows that are not contiguous might as well fall back. */
        for (; is_alone && !outermost && gaps.n; gaps.n--)
            if (!ao_assume_zero(scop, gaps.at[gaps.n - 1], AO_BECAUSE_LAYOUT))
                return;
        outer->collapsed_last = choose(scop, gaps, ao_number(scop, 0), last_of(outer));
        inner->collapsed_last = inner_last =
            choose(scop, gaps, ao_poly_offset(count, -1), inner_last);
        outermost = outer;
    }
    const struct ao_node *source = outermost ? ao_source_loop(outermost) : NULL;
    if (source && (!source->was_flat || ao_is_fused(outermost)))
        ao_involve(
            ao_applied(scop, AO_STRIDE, source->location, "contiguous rows run as one long loop"),
            source);
}

void ao_collapse_nests(struct ao_scop *scop, const struct ao_advice *advice,
                       const struct ao_plan *plan)
{
    ao_trees loops = ao_tree_loops(scop, plan->root);
    AO_EACH (loop, loops) {
        bool is_alone = !ao_is_changed(scop, ao_source_loop(loop));
        if (loop->marks.should_vectorise && should_collapse(scop, advice, plan, loop, is_alone) &&
            ao_may_apply(scop, AO_STRIDE, ao_source_loop(loop)->location))
            collapse(scop, plan, loop, is_alone);
    }
}
