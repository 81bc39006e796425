/* Makes maxval and minval plain reductions, with no search and no branch:

       for (...) {
           limit = x > limit ? x : limit;
           found |= x >= -inf;
       }

   Such a loop can fuse. Of equal zeros the first still wins, and the comparisons raise the same
   flag for a NaN. For the greatest of numbers that cannot be negative the order does not matter, so
   that loop vectorises too:

       for (...)
           limit = MAX(limit, x > start ? x : start);
       found = limit > -inf;

   What GCC's MAX gives for a NaN or for zeros of both signs is open, and it gets neither.

   A search with a loop of its own is the faster on short arrays. So it stays, behind a choice as in
   affopt/intrinsics.h, and only a fast path skips it. */
#include "fortran/extrema.h"

#include "affopt/intrinsics.h"
#include "affopt/queries.h"
#include "report/remarks.h"
#include "support/quota.h"

#include <string.h>

enum {
    SHORTEST_LOOP = 16, /* GCC unrolls one that is known to be shorter */
    DEEPEST_SIGN = 6,
    MOST_STEPS = 1000000
};

static bool calls(const struct ao_insn *insn, const char *name)
{
    size_t length = strlen(name);
    return insn->flags & AO_CALL_BUILTIN && !strncmp(insn->callee, name, length) &&
           (!insn->callee[length] || !strcmp(insn->callee + length, "f"));
}

/* Whether `value` is a NaN, +0 or above. */
static bool is_unsigned(const struct ao_function *fn, int value, int depth)
{
    const struct ao_value *v = &fn->values[value];
    if (v->kind != AO_VALUE_RESULT || v->type.kind != AO_TYPE_REAL || depth == DEEPEST_SIGN)
        return false;
    const struct ao_insn *insn = &fn->insns[v->def];
    if (insn->op == AO_OP_ABS || (insn->op == AO_OP_MUL && insn->args[0] == insn->args[1]) ||
        calls(insn, "cabs") || calls(insn, "hypot"))
        return true;
    if (insn->op == AO_OP_ADD || insn->op == AO_OP_MUL || insn->op == AO_OP_DIV)
        return is_unsigned(fn, insn->args[0], depth + 1) &&
               is_unsigned(fn, insn->args[1], depth + 1);
    return (ao_query_keeps_number(insn) || calls(insn, "sqrt")) &&
           is_unsigned(fn, insn->args[0], depth + 1);
}

struct reduction {
    const struct ao_function *fn;
    struct ao_rewriter *rewriter;
    const struct ao_extremum *extremum;
    bool is_unordered;
    ao_rewritten infinity;
};

static ao_rewritten old(const struct reduction *r, int value)
{
    return ao_rewrite_value(r->rewriter, value);
}

static void feed_join(const struct reduction *r, int phi, ao_rewritten argument)
{
    ao_rewrite_feed(r->rewriter, old(r, phi), r->extremum->update.preds[1], argument);
}

/* `start` is no greater than the limit. It had better be no constant, with which GCC would not
   find the processor's own maximum. */
static void update_limit(const struct reduction *r, ao_rewritten start)
{
    const struct ao_extremum *e = r->extremum;
    ao_rewritten element = old(r, e->update.element), limit = old(r, e->carried.limit);
    ao_rewritten other = r->is_unordered ? start : limit;
    ao_rewrite_before(r->rewriter, e->update.comparison);
    ao_rewritten better = ao_rewrite_select(r->rewriter, e->update.sign > 0 ? AO_GT : AO_LT,
                                            element, other, element, other);
    if (r->is_unordered)
        better = ao_rewrite_binary(r->rewriter, AO_OP_MAX, limit, better);
    if (e->update.selected != AO_NONE) {
        ao_rewrite_uses(r->rewriter, e->update.selected, AO_NONE, better);
        return;
    }
    feed_join(r, e->updated.limit, better);
    ao_rewrite_branch(r->rewriter, e->update.block, 1);
}

static ao_rewritten update_flag(const struct reduction *r, ao_rewritten found, struct ao_type type)
{
    const struct ao_extremum_test *update = &r->extremum->update;
    ao_rewritten is_number = ao_rewrite_compare(r->rewriter, type, update->sign > 0 ? AO_GE : AO_LE,
                                                old(r, update->element), r->infinity);
    return ao_rewrite_binary(r->rewriter, AO_OP_OR, found, is_number);
}

/* Whether each way into the join that skips the tests leaves the limit as it is. */
static bool keeps_limit(const struct reduction *r)
{
    const struct ao_extremum *e = r->extremum;
    const struct ao_block *join = &r->fn->blocks[e->update.join];
    for (int i = 0; i < join->n_preds; i++)
        if (!ao_dominates(r->fn, e->chooser, join->preds[i]) &&
            ao_phi_argument(r->fn, e->updated.limit, join->preds[i]) != e->carried.limit)
            return false;
    return true;
}

static void rewrite_flag_form(const struct reduction *r)
{
    const struct ao_extremum *e = r->extremum;
    const struct ao_loop *loop = &r->fn->loops[e->loop];
    const struct ao_block *header = &r->fn->blocks[loop->header];
    struct ao_type type = r->fn->values[e->carried.found].type;
    bool only_grows = header->n_preds == 2 && loop->latch != AO_NONE && keeps_limit(r) &&
                      ao_phi_argument(r->fn, e->carried.limit, loop->latch) == e->updated.limit;
    update_limit(r, only_grows ? old(r, ao_phi_argument(r->fn, e->carried.limit, header->dominator))
                               : r->infinity);
    ao_rewrite_branch(r->rewriter, e->chooser, e->way);
    if (e->updated.nonempty != AO_NONE)
        feed_join(r, e->updated.nonempty, old(r, e->nonempty_mark));
    if (!r->is_unordered) {
        feed_join(r, e->updated.found, update_flag(r, old(r, e->carried.found), type));
        return;
    }
    for (const struct ao_extremum_state *s = e->states; s < e->states + e->n_states; s++) {
        ao_rewrite_after_phis(r->rewriter, r->fn->insns[r->fn->values[s->found].def].block);
        ao_rewrite_uses(
            r->rewriter, s->found, AO_NONE,
            ao_rewrite_compare(r->rewriter, type, AO_GT, old(r, s->limit), r->infinity));
    }
}

/* Returns the limit with which the loop starts. */
static int start_from_first_number(const struct reduction *r)
{
    const struct ao_extremum *e = r->extremum;
    int entry = r->fn->blocks[r->fn->loops[e->loop].header].dominator;
    int start = ao_phi_argument(r->fn, e->carried.limit, entry);
    ao_rewrite_feed(r->rewriter, old(r, start), e->search.preds[0], old(r, e->search.element));
    return start;
}

/* A search that is skipped gives what the result is without a number. */
static void rewrite_search_form(const struct reduction *r)
{
    struct ao_rewriter *rewriter = r->rewriter;
    const struct ao_extremum *e = r->extremum;
    const struct ao_loop *loop = &r->fn->loops[e->loop];
    const struct ao_block *header = &r->fn->blocks[loop->header];
    struct ao_type flag_type = ao_build_integer_type(32, false);
    ao_rewritten zero = ao_rewrite_integer(flag_type, 0), limit = old(r, e->carried.limit);
    ao_rewritten searched = old(r, start_from_first_number(r));
    ao_rewritten choice = ao_rewrite_skip_by_choice(rewriter, r->fn->blocks[e->chooser].loop);
    ao_rewrite_after_phis(rewriter, header->dominator);
    ao_rewritten start = ao_rewrite_select(rewriter, AO_NE, choice, zero, r->infinity, searched);
    ao_rewrite_feed(rewriter, limit, header->dominator, start);
    update_limit(r, start);
    ao_rewritten found = limit, none = r->infinity;
    if (!r->is_unordered) {
        found = ao_rewrite_new_phi(rewriter, loop->header, flag_type);
        ao_rewrite_feed(rewriter, found, header->dominator, none = zero);
        ao_rewrite_feed(rewriter, found, loop->latch, update_flag(r, found, flag_type));
    }
    ao_rewrite_on_edge(rewriter, loop->header,
                       header->succs[ao_loop_contains(r->fn, e->loop, header->succs[0])]);
    ao_rewritten unsearched = ao_rewrite_select(rewriter, AO_GT, found, none, limit, searched);
    ao_rewrite_uses(rewriter, e->carried.limit, e->loop,
                    ao_rewrite_select(rewriter, AO_NE, choice, zero, unsearched, limit));
}

/* Whether there is a loop beside the search and its rest. */
static bool has_neighbour(const struct ao_function *fn, const struct ao_loop *loop)
{
    int second = fn->loops[fn->loops[loop->parent].first_child].next_sibling;
    return fn->loops[second].next_sibling != AO_NONE;
}

static void rewrite(struct reduction *r, const struct ao_options *options)
{
    const struct ao_extremum *e = r->extremum;
    const struct ao_loop *loop = &r->fn->loops[e->loop];
    bool may_fuse = ao_enabled_at(options, AO_FUSE, loop->location) &&
                    (e->n_states || has_neighbour(r->fn, loop));
    r->is_unordered = e->update.sign > 0 && is_unsigned(r->fn, e->update.element, 0) &&
                      ao_enabled_at(options, AO_REORDER, loop->location);
    if (!(may_fuse || r->is_unordered) || !ao_budget_take())
        return;
    r->infinity = ao_rewrite_infinity(r->fn->values[e->update.element].type, -e->update.sign);
    if (e->n_states)
        rewrite_flag_form(r);
    else if (may_fuse)
        rewrite_search_form(r);
    else
        update_limit(r, old(r, start_from_first_number(r)));
    ao_remark_applied(r->is_unordered ? AO_REORDER : AO_FUSE,
                      (struct ao_subject){.location = loop->location}, false,
                      "%s is now a reduction that can %s", e->update.sign > 0 ? "maxval" : "minval",
                      r->is_unordered ? "run in vectors" : "fuse");
}

static bool is_short(const struct ao_function *fn, const struct ao_loop *loop)
{
    const struct ao_insn *test = &fn->insns[fn->blocks[loop->header].last];
    const struct ao_value *bound = test->op == AO_OP_BRANCH ? &fn->values[test->args[1]] : NULL;
    return bound && bound->kind == AO_VALUE_INTEGER && bound->constant < SHORTEST_LOOP;
}

struct search {
    const struct ao_function *fn;
    int loop;
    struct ao_extremum extremum;
    bool is_found;
};

static void find(void *data)
{
    struct search *search = data;
    search->is_found = ao_find_extremum(search->fn, search->loop, &search->extremum);
}

void ao_simplify_extrema(const struct ao_function *fn, const struct ao_options *options,
                         struct ao_rewriter *rewriter)
{
    if (ao_query_excess_precision(fn))
        return;
    for (int i = 1; i < fn->n_loops; i++) {
        const struct ao_loop *loop = &fn->loops[i];
        struct search search = {.fn = fn, .loop = i};
        bool pays = !fn->blocks[loop->header].is_cold && !is_short(fn, loop);
        if (loop->first_child == AO_NONE && !loop->has_pragma &&
            (pays || options->unlimited_cost) &&
            ao_within_quota(&(struct ao_quota){MOST_STEPS, 0}, find, &search) && search.is_found)
            rewrite(&(struct reduction){fn, rewriter, &search.extremum, false, NULL}, options);
    }
}
