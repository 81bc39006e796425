/* The meaning of PHIs, and the number of times that a loop runs. */
#include "extract/trace.h"

#include <stdlib.h>

static const struct ao_meaning no_meaning;

static bool same_address(const struct ao_scop *scop, ao_poly a, ao_poly b)
{
    int first = ao_poly_as_symbol(a), second = ao_poly_as_symbol(b);
    return first >= 0 && second >= 0 &&
           ao_poly_equal(scop->symbols.at[first].address, scop->symbols.at[second].address);
}

static struct ao_meaning assuming_equal(struct ao_scop *scop, struct ao_meaning kept,
                                        struct ao_meaning other)
{
    struct ao_need *both = ao_both(scop, kept.need, other.need);
    ao_poly difference = ao_poly_sub(other.poly, kept.poly);
    if (!difference)
        return no_meaning;
    kept.is_exact &= other.is_exact;
    kept.need =
        ao_poly_is_zero(difference)
            ? both
            : ao_need(scop,
                      (struct ao_need){.kind = AO_NEED_ZERO, .first = both, .poly = difference});
    return kept;
}

/* The branch whose arms meet in `block`. Where an earlier one has been decided, it need not be the
   dominator. */
static int head_of(const struct ao_scop *scop, int block)
{
    const struct ao_block *b = &scop->fn->blocks[block];
    for (int i = 0; i < b->n_preds; i++)
        if (ao_edge_on_path(scop, b->preds[i], block) &&
            ao_traced(scop, b->preds[i])->head != AO_NONE)
            return ao_traced(scop, b->preds[i])->head;
    return b->dominator;
}

/* Where the arms of a branch on invariants meet, the PHI has a meaning once the path takes one
   of them. Until then it is a stand-in that asks for that choice. */
static struct ao_meaning undecided(struct ao_scop *scop, const struct ao_insn *phi,
                                   struct ao_meaning some_arg)
{
    int head = head_of(scop, phi->block);
    if (!ao_insn_on_path(scop, scop->fn->blocks[head].last) ||
        ao_traced(scop, head)->merge != phi->block ||
        ao_traced(scop, head)->hint_stamp == scop->survey->hint_stamp)
        return no_meaning;
    const struct ao_condition *condition = ao_branch_condition(scop, head, 0);
    if (condition->kind == AO_CONDITION_UNKNOWN || condition->kinds & AO_SYMBOL_VARYING)
        return no_meaning;
    some_arg.need = ao_need(scop, (struct ao_need){.kind = AO_NEED_CHOICE, .block = head});
    return some_arg;
}

static struct ao_meaning merge(struct ao_scop *scop, const struct ao_insn *phi)
{
    const struct ao_block *block = &scop->fn->blocks[phi->block];
    struct ao_meaning merged = no_meaning;
    for (int i = 0; i < phi->n_args; i++) {
        if (!ao_edge_on_path(scop, block->preds[i], phi->block))
            continue;
        struct ao_meaning arg = ao_evaluate(scop, phi->args[i], phi->block);
        /* Data would be read from its own variable, which may have moved on. */
        if (ao_kinds(scop, arg.poly) & AO_SYMBOL_DATA)
            return no_meaning;
        if (!merged.poly)
            merged = arg;
        else if (ao_poly_equal(merged.poly, arg.poly) || same_address(scop, merged.poly, arg.poly))
            merged = assuming_equal(scop, merged, arg);
        else
            return undecided(scop, phi, ao_poly_is_constant(arg.poly) ? merged : arg);
    }
    return merged;
}

/* What comes round to `phi` from the latch, if it starts the iteration as `guess`. */
static struct ao_meaning come_round(struct ao_scop *scop, const struct ao_insn *phi, int from_latch,
                                    struct ao_meaning guess)
{
    int known = scop->trace->evaluated.n;
    ao_remember(scop, phi->result, guess);
    struct ao_meaning next = ao_evaluate(scop, phi->args[from_latch], phi->block);
    ao_forget_since(scop, known);
    return next;
}

/* `need` with `symbol` replaced. Only what was found while it stood for the PHI can mention it,
   and all that has been forgotten, so it is changed in place. */
static void solve_need(struct ao_need *need, int symbol, ao_poly solution)
{
    if (!need || need->is_committed || need->solved == symbol)
        return;
    need->solved = symbol;
    need->poly = ao_poly_substitute(need->poly, symbol, solution);
    solve_need(need->first, symbol, solution);
    solve_need(need->second, symbol, solution);
}

/* As in p = p->next. */
static bool follows_link(struct ao_scop *scop, ao_poly first, ao_poly next)
{
    int link = ao_poly_as_symbol(first);
    return link >= 0 && !ao_poly_mentions(next, link) &&
           ao_has_item(ao_symbols_under(scop, next), link);
}

/* A value that GCC reloads at the end of each iteration is taken to stay the same. */
static bool is_reload(struct ao_scop *scop, ao_poly first, ao_poly next)
{
    return ao_is_invariant(scop, first) && ao_is_invariant(scop, next) &&
           !ao_poly_is_constant(first) && ao_kinds(scop, next) & AO_SYMBOL_FIELD &&
           !ao_poly_is_constant(ao_poly_sub(first, next)) && !follows_link(scop, first, next);
}

static struct ao_meaning induction(struct ao_scop *scop, const struct ao_insn *phi)
{
    const struct ao_block *header = &scop->fn->blocks[phi->block];
    struct ao_type type = scop->fn->values[phi->result].type;
    int from_latch = header->preds[1] == scop->fn->loops[header->loop].latch;
    int counter = ao_depth_of(scop, phi->block) - 1;
    struct ao_meaning first = ao_evaluate(scop, phi->args[!from_latch], header->preds[!from_latch]);
    if (ao_kinds(scop, first.poly) & AO_SYMBOL_DATA)
        return no_meaning;
    int unsolved = ao_add_symbol(
        scop, (struct ao_symbol){.kind = AO_SYMBOL_UNSOLVED, .value = phi->result, .type = type});
    struct ao_meaning self = {ao_symbol_poly(scop, unsolved), !type.wraps && !type.is_unsigned,
                              NULL};
    struct ao_meaning next = come_round(scop, phi, from_latch, self);
    if (ao_kinds(scop, next.poly) & AO_SYMBOL_DATA) {
        next = come_round(scop, phi, from_latch, first);
        return ao_poly_equal(next.poly, first.poly) || is_reload(scop, first.poly, next.poly)
                   ? assuming_equal(scop, first, next)
                   : no_meaning;
    }
    ao_poly step = ao_poly_sub(next.poly, self.poly), count = ao_symbol_poly(scop, counter);
    struct ao_meaning solved = {NULL, first.is_exact && next.is_exact && self.is_exact,
                                ao_both(scop, first.need, next.need)};
    if (!ao_poly_mentions(step, unsolved) && !ao_poly_mentions(step, counter))
        solved.poly = ao_poly_add(first.poly, ao_poly_mul(step, count));
    else if (ao_poly_mentions(next.poly, unsolved))
        return no_meaning;
    else if (ao_poly_equal(ao_poly_substitute(next.poly, counter, ao_number(scop, -1)), first.poly))
        solved.poly = ao_poly_substitute(next.poly, counter, ao_poly_offset(count, -1));
    else if (is_reload(scop, first.poly, next.poly))
        solved = assuming_equal(scop, first, next);
    if (!solved.poly)
        return no_meaning;
    solve_need(solved.need, unsolved, solved.poly);
    /* The way round was evaluated as if the PHI were exact. */
    return self.is_exact ? ao_make_exact(scop, solved, type, phi->block) : solved;
}

struct ao_meaning ao_evaluate_phi(struct ao_scop *scop, const struct ao_insn *phi)
{
    if (!ao_is_loop_header(scop->fn, phi->block))
        return merge(scop, phi);
    return ao_is_collapsed(scop, scop->fn->blocks[phi->block].loop) ? ao_evaluate_digit(scop, phi)
                                                                    : induction(scop, phi);
}

/* The first value of `counter` for which `goes_on` fails. */
static struct ao_meaning solve_exit(struct ao_scop *scop, const struct ao_condition *goes_on,
                                    int counter)
{
    ao_poly slope = ao_poly_coefficient(goes_on->poly, counter);
    int64_t step = ao_poly_constant_term(slope);
    if (!ao_poly_is_constant(slope) || !step)
        return no_meaning;
    ao_poly at_start = ao_poly_substitute(goes_on->poly, counter, ao_number(scop, 0));
    struct ao_meaning distance = {at_start, true, goes_on->need};
    if (goes_on->kind == AO_CONDITION_NONZERO) {
        distance.poly = ao_poly_scale(at_start, step < 0 ? 1 : -1);
        return ao_exact_quotient(scop, distance, llabs(step));
    }
    if (goes_on->kind != AO_CONDITION_NONNEGATIVE || step > 0)
        return no_meaning;
    if (step == -1)
        distance = ao_exact_quotient(scop, distance, 1);
    else
        distance.poly = ao_floor_quotient(scop, at_start, -step);
    distance.poly = ao_poly_offset(distance.poly, 1);
    return distance;
}

struct ao_meaning ao_last_iteration(struct ao_scop *scop, int loop)
{
    struct ao_traced_loop *traced = &scop->survey->traced_loops[loop];
    if (ao_is_collapsed(scop, loop))
        return ao_last_column(scop);
    if (traced->stamp == scop->survey->stamp)
        return traced->last;
    int test = scop->survey->loops[loop].exit_block;
    int stays = !ao_loop_contains(scop->fn, loop, scop->fn->blocks[test].succs[0]);
    struct ao_meaning last =
        solve_exit(scop, ao_branch_condition(scop, test, stays), ao_depth_of(scop, test) - 1);
    if (ao_kinds(scop, last.poly) & AO_SYMBOL_DATA)
        last = no_meaning;
    *traced = (struct ao_traced_loop){scop->survey->stamp, last, traced->node};
    AO_PUSH(&scop->pool, scop->trace->evaluated, ~loop);
    return last;
}
