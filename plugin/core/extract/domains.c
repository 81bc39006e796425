/* Gives each block its iterations, from the conditions along the path, and assumes in program
   order what the path and its meanings need. */
#include "extract/trace.h"
#include "model/assumptions.h"
#include "model/context.h"
#include "model/relations.h"

#include <stdlib.h>

enum {
    MOST_DOMINATING_BRANCHES = 12
};

static isl_set *condition_set(struct ao_scop *scop, const struct ao_condition *condition, int depth)
{
    if (!condition->poly) {
        isl_set *left = condition_set(scop, condition->left, depth);
        isl_set *right = condition_set(scop, condition->right, depth);
        return condition->kind == AO_CONDITION_ALL ? isl_set_intersect(left, right)
                                                   : isl_set_union(left, right);
    }
    ao_poly p = ao_resolve(scop, condition->poly);
    if (condition->kind == AO_CONDITION_NONNEGATIVE)
        return ao_nonnegative_set(scop, p, depth);
    isl_set *zero = isl_set_from_basic_set(isl_aff_zero_basic_set(ao_aff(scop, p, depth)));
    return condition->kind == AO_CONDITION_ZERO ? zero : isl_set_complement(zero);
}

/* What follows a loop's test does not run in the last iteration. */
static isl_set *before_last(struct ao_scop *scop, int block)
{
    const struct ao_node *loop = scop->survey->traced_loops[scop->fn->blocks[block].loop].node;
    ao_poly left = ao_poly_sub(loop->last, ao_symbol_poly(scop, loop->depth));
    return ao_nonnegative_set(scop, ao_poly_offset(left, -1), loop->depth + 1);
}

/* A block's domain may include that iteration, if it does no harm there; this never does. */
static isl_set *exact_domain(struct ao_scop *scop, int block)
{
    isl_set *domain = isl_set_copy(ao_traced(scop, block)->domain);
    bool is_tail = ao_depth_of(scop, block) &&
                   block > scop->survey->loops[scop->fn->blocks[block].loop].exit_block;
    return is_tail ? isl_set_intersect(domain, before_last(scop, block)) : domain;
}

static bool assume_condition(struct ao_scop *scop, const struct ao_condition *condition)
{
    if (condition->kind == AO_CONDITION_ALL)
        return assume_condition(scop, condition->left) && assume_condition(scop, condition->right);
    ao_poly p = ao_resolve(scop, condition->poly);
    if (condition->kind == AO_CONDITION_NONNEGATIVE)
        return ao_assume_nonnegative(scop, p, AO_BECAUSE_PATH);
    if (condition->kind == AO_CONDITION_ZERO) /* it has been equated */
        return true;
    if (!p || ao_poly_is_constant(p))
        return p && !ao_poly_is_zero(p);
    /* A size that is not some special value is taken to be larger. */
    int trend = ao_is_affine(scop, p) ? ao_poly_trend(p) : 0;
    if (!trend || llabs(ao_poly_constant_term(p)) > 2 ||
        !ao_assume_nonnegative(scop, ao_poly_offset(ao_poly_scale(p, trend), -1), AO_BECAUSE_RANGE))
        ao_add_check(scop, AO_CHECK_NONZERO, AO_BECAUSE_PATH, p);
    return true;
}

static bool says_unsigned_is_positive(const struct ao_scop *scop, const struct ao_check *check)
{
    int symbol = ao_poly_as_symbol(ao_poly_offset(check->poly, 1));
    return check->kind == AO_CHECK_NONNEGATIVE && symbol >= 0 &&
           scop->symbols.at[symbol].type.is_unsigned;
}

static bool assume_one_way(struct ao_scop *scop, int index)
{
    const struct ao_block *block = &scop->fn->blocks[index];
    const struct ao_traced_block *traced = ao_traced(scop, index);
    int first_check = scop->checks.n;
    if (traced->is_repeated) {
        const int *args = scop->fn->insns[block->last].args;
        struct ao_check *check = ao_add_check(scop, AO_CHECK_BRANCH, AO_BECAUSE_PATH,
                                              ao_evaluate(scop, args[0], index).poly);
        check->other = ao_evaluate(scop, args[1], index).poly;
        check->insn = block->last;
        check->way = traced->way;
    } else if (traced->condition->kinds & AO_SYMBOL_COUNTER) {
        isl_set *taken = condition_set(scop, traced->condition, ao_depth_of(scop, index));
        return ao_assume_empty(scop, isl_set_subtract(exact_domain(scop, index), taken),
                               AO_BECAUSE_RANGE);
    } else if (!assume_condition(scop, traced->condition)) {
        return false;
    }
    int next = block->succs[traced->way];
    for (int i = first_check; i < scop->checks.n; i++) {
        struct ao_check *check = &scop->checks.at[i];
        /* Some ask for more than the branch does, as k >= 1 for k != 0. */
        check->is_lax |= check->reason != AO_BECAUSE_PATH;
        if ((!check->is_lax || says_unsigned_is_positive(scop, check)) &&
            scop->fn->blocks[next].n_preds == 1)
            check->under = next;
    }
    return true;
}

static bool assume_within(struct ao_scop *scop, ao_poly room, int block)
{
    if (ao_is_invariant(scop, room))
        return ao_assume_nonnegative(scop, room, AO_BECAUSE_RANGE);
    if (!room || !ao_on_path(scop, block) || !ao_depth_of(scop, block))
        return false;
    if (ao_is_affine(scop, room)) {
        isl_set *inside = ao_nonnegative_set(scop, room, ao_depth_of(scop, block));
        return ao_assume_empty(scop, isl_set_subtract(exact_domain(scop, block), inside),
                               AO_BECAUSE_RANGE);
    }
    struct ao_bounds bounds = {0};
    ao_bounds_cover(scop, &bounds, scop->survey->traced_loops[scop->fn->blocks[block].loop].node,
                    room, room);
    return ao_assume_bounds_hold(scop, &bounds, AO_BECAUSE_RANGE) &&
           ao_assume_nonnegative(scop, bounds.lows.at[0], AO_BECAUSE_RANGE);
}

static bool assume_range(struct ao_scop *scop, const struct ao_need *need)
{
    ao_poly p = ao_resolve(scop, need->poly);
    /* Bounded parameters, or two pointers into one object, cannot reach the ends of 64 bits. */
    bool is_small = (ao_is_affine(scop, p) || ao_kinds(scop, p) & AO_SYMBOL_NOT_INTEGER) && p &&
                    llabs(ao_poly_constant_term(p)) < INT64_MAX / 2;
    if (is_small && ao_is_affine(scop, p))
        isl_aff_free(ao_aff(scop, p, AO_N_COUNTERS));
    int first_check = scop->checks.n;
    int64_t least = need->least > -INT64_MAX / 2 ? need->least : -INT64_MAX / 2;
    int64_t greatest = need->greatest < INT64_MAX / 2 ? need->greatest : INT64_MAX / 2;
    bool holds = ((is_small && least != need->least) ||
                  assume_within(scop, ao_poly_offset(p, -least), need->block)) &&
                 ((is_small && greatest != need->greatest) ||
                  assume_within(scop, ao_poly_sub(ao_number(scop, greatest), p), need->block));
    for (int i = first_check; i < scop->checks.n; i++)
        scop->checks.at[i].is_lax |= need->is_lax;
    return holds;
}

static bool runs_in_first_iteration(struct ao_scop *scop, int block)
{
    isl_set *first = exact_domain(scop, block);
    for (int d = 0; d < ao_depth_of(scop, block); d++)
        first = isl_set_fix_si(first, isl_dim_set, d, 0);
    return ao_is_empty(ao_in_context(scop, isl_set_complement(isl_set_params(first))));
}

static bool assume_needs(struct ao_scop *scop, int block, bool is_first)
{
    bool must_run = false;
    AO_EACH (need, scop->trace->committed) {
        bool is_outside = !ao_on_path(scop, need->block);
        if (need->kind == AO_NEED_ZERO || (is_outside ? !is_first : need->block != block))
            continue;
        if (need->kind == AO_NEED_RANGE && !assume_range(scop, need))
            return ao_fail(scop, AO_REFUSE_INDEX_WRAPS,
                           is_outside ? AO_NONE : ao_first_insn(scop, block));
        must_run |=
            need->kind == AO_NEED_HOIST && scop->symbols.at[need->symbol].position == need->insn;
    }
    if (!must_run || !ao_depth_of(scop, block))
        return true;
    /* The guard does only what the original code would have done. */
    isl_set *runs = isl_set_params(exact_domain(scop, block));
    if (!ao_assume_empty(scop, isl_set_complement(runs), AO_BECAUSE_RANGE))
        return ao_fail(scop, AO_REFUSE_LOOP_CONTROL, ao_first_insn(scop, block));
    bool comes_late = !runs_in_first_iteration(scop, block);
    AO_EACH (need, scop->trace->committed)
        if (need->kind == AO_NEED_HOIST && need->block == block &&
            scop->symbols.at[need->symbol].position == need->insn)
            scop->symbols.at[need->symbol].comes_late = comes_late;
    return true;
}

int ao_preheader_of(const struct ao_function *fn, int loop)
{
    return fn->blocks[fn->loops[loop].header].dominator;
}

/* Whether all that follows the loop's test is fit to run once too often. */
static bool has_idle_tail(const struct ao_scop *scop, const struct ao_node *loop)
{
    int test = scop->survey->loops[loop->loop].exit_block;
    AO_EACH (child, loop->children) {
        if (child->first_insn <= scop->fn->blocks[test].last)
            continue;
        if (child->is_loop || child->operations.at[0]->kind != AO_OPERATION_ASSIGN ||
            child->operations.at[0]->insn != AO_NONE)
            return false;
    }
    return true;
}

static isl_set *edge_domain(struct ao_scop *scop, int from, int to)
{
    const struct ao_function *fn = scop->fn;
    const struct ao_traced_block *traced = ao_traced(scop, from);
    int loop = fn->blocks[from].loop, depth = ao_depth_of(scop, from);
    isl_set *restriction;
    if (depth && scop->survey->loops[loop].exit_block == from) {
        const struct ao_node *node = scop->survey->traced_loops[loop].node;
        if (!ao_loop_contains(fn, loop, to))
            return ao_traced(scop, ao_preheader_of(fn, loop))->domain;
        if (has_idle_tail(scop, node))
            return traced->domain;
        restriction = before_last(scop, from);
    } else if (traced->way == AO_WAY_BOTH && traced->condition) {
        restriction = condition_set(scop, traced->condition, depth);
        if (to != fn->blocks[from].succs[0])
            restriction = isl_set_complement(restriction);
    } else {
        return traced->domain;
    }
    return ao_keep(scop,
                   isl_set_coalesce(isl_set_intersect(isl_set_copy(traced->domain), restriction)));
}

static isl_set *merged_domain(struct ao_scop *scop, int index)
{
    const struct ao_block *block = &scop->fn->blocks[index];
    isl_set *domain = NULL;
    bool is_union = false;
    for (int i = 0; i < block->n_preds; i++) {
        if (!ao_edge_on_path(scop, block->preds[i], index))
            continue;
        isl_set *part = edge_domain(scop, block->preds[i], index);
        is_union |= domain && domain != part;
        domain = is_union ? ao_keep(scop, isl_set_union(isl_set_copy(domain), isl_set_copy(part)))
                          : part;
    }
    if (!is_union)
        return domain;
    /* Sharing one set marks the blocks that run together. */
    for (int above = block->dominator;
         ao_on_path(scop, above) && ao_depth_of(scop, above) >= ao_depth_of(scop, index);
         above = scop->fn->blocks[above].dominator)
        if (scop->fn->blocks[above].loop == block->loop &&
            isl_set_is_equal(domain, ao_traced(scop, above)->domain) == isl_bool_true)
            return ao_traced(scop, above)->domain;
    return ao_keep(scop, isl_set_coalesce(isl_set_copy(domain)));
}

static bool enter_loop(struct ao_scop *scop, int header)
{
    int loop = scop->fn->blocks[header].loop, before = ao_preheader_of(scop->fn, loop);
    struct ao_node *node = scop->survey->traced_loops[loop].node;
    node->last = ao_resolve(scop, node->last);
    ao_expect_long(scop, node->last);
    /* The body runs before the test, so the count is right only if it is at least 1. */
    if (!ao_is_affine(scop, node->last) || !assume_within(scop, node->last, before))
        return ao_fail(scop, AO_REFUSE_LOOP_BOUND, node->first_insn);
    isl_set *around = ao_traced(scop, before)->domain;
    ao_traced(scop, header)->domain = ao_is_collapsed(scop, loop)
                                          ? ao_share_domain(scop, node, around)
                                          : ao_loop_domain(scop, around, node->depth, node->last);
    return true;
}

static bool uses_known_symbols(const struct ao_scop *scop, ao_poly p)
{
    for (int i = 0; i < p->n; i++)
        for (int d = 0; d < p->at[i].degree; d++)
            if (!scop->symbols.at[p->at[i].symbols[d]].is_used)
                return false;
    return true;
}

static void learn(struct ao_scop *scop, const struct ao_condition *condition)
{
    if (condition->kind == AO_CONDITION_ALL) {
        learn(scop, condition->left);
        learn(scop, condition->right);
    } else if (condition->kind == AO_CONDITION_NONNEGATIVE && condition->is_affine &&
               !condition->need && uses_known_symbols(scop, condition->poly) &&
               ao_resolve(scop, condition->poly) == condition->poly) {
        ao_add_fact(scop, condition->poly);
    }
}

/* What the branches on the way to the region have found needs no second check. */
static void learn_from_dominators(struct ao_scop *scop)
{
    const struct ao_function *fn = scop->fn;
    int start = fn->insns[scop->start].block, b = start;
    for (int steps = 0; b > 0 && steps < MOST_DOMINATING_BRANCHES; steps++) {
        const struct ao_block *above = &fn->blocks[fn->blocks[b].dominator];
        if (fn->blocks[b].n_preds == 1 && fn->insns[above->last].op == AO_OP_BRANCH &&
            !scop->survey->is_replaced[above->last] && ao_loop_contains(fn, above->loop, start))
            learn(scop, ao_branch_condition(scop, fn->blocks[b].dominator, above->succs[0] != b));
        b = fn->blocks[b].dominator;
    }
}

static bool visit_block(struct ao_scop *scop, int block, bool is_first)
{
    struct ao_traced_block *traced = ao_traced(scop, block);
    if (is_first)
        traced->domain = ao_keep(scop, ao_nonnegative_set(scop, ao_number(scop, 0), 0));
    else if (!ao_is_loop_header(scop->fn, block))
        traced->domain = merged_domain(scop, block);
    else if (!enter_loop(scop, block))
        return false;
    if (!assume_needs(scop, block, is_first))
        return false;
    bool goes_one_way = traced->way != AO_WAY_BOTH && (traced->condition || traced->is_repeated);
    return !goes_one_way || assume_one_way(scop, block) ||
           ao_fail(scop, AO_REFUSE_LOOP_CONTROL, scop->fn->blocks[block].last);
}

bool ao_build_domains(struct ao_scop *scop)
{
    learn_from_dominators(scop);
    AO_EACH (block, scop->trace->blocks)
        if (!visit_block(scop, block, block_at == 0) || ao_isl_failed(scop))
            return false;
    AO_EACH (room, scop->trace->border_room)
        if (!ao_assume_nonnegative(scop, room, AO_BECAUSE_SIZE))
            return ao_fail(scop, AO_REFUSE_TOO_SHORT, AO_NONE);
    ao_nodes leaves = ao_leaves(scop, scop->root), loops = ao_loops(scop, scop->root);
    AO_EACH (loop, loops)
        if (!loop->share)
            loop->domain = ao_traced(scop, scop->fn->loops[loop->loop].header)->domain;
    AO_EACH (leaf, leaves)
        leaf->domain = ao_traced(scop, leaf->block)->domain;
    return true;
}
