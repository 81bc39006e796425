/* Recognises the two forms of fortran/extrema.h. */
#include "fortran/extrema.h"

#include "affopt/queries.h"
#include "support/quota.h"

#include <stddef.h>

enum {
    MOST_COMPARED = 2000, /* values, in two expressions */
    DEEPEST_EXPRESSION = 100,
    MOST_BLOCKS_BETWEEN = 12 /* from the search to the loop after it */
};

static const struct ao_insn *def_of(const struct ao_function *fn, int value)
{
    return fn->values[value].kind == AO_VALUE_RESULT ? &fn->insns[fn->values[value].def] : NULL;
}

static bool is_phi_in(const struct ao_function *fn, int value, int block)
{
    const struct ao_insn *def = def_of(fn, value);
    return def && def->op == AO_OP_PHI && def->block == block;
}

static bool is_defined_in(const struct ao_function *fn, int value, int first, int last)
{
    const struct ao_insn *def = def_of(fn, value);
    return def && first <= def->block && def->block <= last;
}

static bool is_integer(const struct ao_function *fn, int value, int64_t constant)
{
    return fn->values[value].kind == AO_VALUE_INTEGER && fn->values[value].constant == constant;
}

/* The view extends the sign of a logical's one bit. */
static bool is_true(const struct ao_function *fn, int value)
{
    return is_integer(fn, value, 1) ||
           (fn->values[value].type.bits == 1 && is_integer(fn, value, -1));
}

/* The limit that every number reaches. */
static bool is_first_limit(const struct ao_function *fn, int value, int sign)
{
    return ao_query_infinity(&fn->values[value]) == -sign;
}

int ao_phi_argument(const struct ao_function *fn, int phi, int pred)
{
    const struct ao_insn *def = def_of(fn, phi);
    int i = 0;
    while (fn->blocks[def->block].preds[i] != pred)
        i++;
    return def->args[i];
}

/* `value`, seen through the PHIs that only close a loop. */
static int unclosed(const struct ao_function *fn, int value)
{
    const struct ao_insn *def = def_of(fn, value);
    return def && def->op == AO_OP_PHI && def->n_args == 1 ? def->args[0] : value;
}

/* Two expressions, in which `counters[0]` of the first stands for `counters[1]` of the second. No
   store lies between any of their loads. */
struct comparison {
    const struct ao_function *fn;
    int counters[2];
    int first_block, last_block; /* that hold both */
    int budget, depth;
};

static bool are_same(struct comparison *c, int a, int b);

static bool are_same_memory(struct comparison *c, const struct ao_memref *a,
                            const struct ao_memref *b)
{
    if (a->is_irregular || b->is_irregular || a->offset != b->offset || a->size != b->size ||
        a->n_terms != b->n_terms || !are_same(c, a->base, b->base))
        return false;
    for (int i = 0; i < a->n_terms; i++) {
        struct ao_memref_term s = a->terms[i], t = b->terms[i];
        if (s.scale != t.scale || s.factor != t.factor || !are_same(c, s.index, t.index))
            return false;
    }
    return true;
}

static bool are_same_insn(struct comparison *c, const struct ao_insn *a, const struct ao_insn *b)
{
    if (a->op != b->op || a->op == AO_OP_PHI || a->op == AO_OP_ADDRESS || a->n_args != b->n_args ||
        !ao_query_same_operation(a, b) || (a->read && !are_same_memory(c, a->read, b->read)))
        return false;
    for (int i = 0; i < a->n_args; i++)
        if (!are_same(c, a->args[i], b->args[i]))
            return false;
    return true;
}

static bool are_same(struct comparison *c, int a, int b)
{
    const struct ao_function *fn = c->fn;
    a = is_defined_in(fn, a, c->first_block, c->last_block) ? unclosed(fn, a) : a;
    if (a == c->counters[0] || b == c->counters[1])
        return a == c->counters[0] && b == c->counters[1];
    if (!is_defined_in(fn, a, c->first_block, c->last_block) ||
        !is_defined_in(fn, b, c->first_block, c->last_block))
        return a == b || ao_query_same_constant(&fn->values[a], &fn->values[b]);
    if (a == b && c->counters[0] == AO_NONE)
        return true;
    ao_charge(1);
    if (--c->budget < 0 || c->depth == DEEPEST_EXPRESSION)
        return false;
    c->depth++;
    bool result = are_same_insn(c, def_of(fn, a), def_of(fn, b));
    c->depth--;
    return result;
}

/* Whether the blocks only load and compute, and nothing in vain: such a load might trap where it
   did not run before. */
static bool only_compute(const struct ao_function *fn, int first, int last)
{
    for (int i = fn->blocks[first].first; i <= fn->blocks[last].last; i++) {
        const struct ao_insn *insn = &fn->insns[i];
        ao_charge(1);
        if (insn->flags & (AO_INSN_VOLATILE | AO_INSN_MAY_THROW | AO_CALL_ROUNDS_BY_LANE) ||
            fn->blocks[insn->block].is_abnormal)
            return false;
        bool computes = insn->op <= AO_OP_LOAD ||
                        (insn->op == AO_OP_CALL && !insn->write && insn->flags & AO_CALL_CONST);
        bool is_used =
            insn->op == AO_OP_PHI || (insn->result != AO_NONE && fn->values[insn->result].n_uses);
        if (insn->op != AO_OP_JUMP && insn->op != AO_OP_BRANCH && !(computes && is_used))
            return false;
    }
    return true;
}

/* Follows an edge through blocks that nothing else leads to. Returns the last of them, and sets
   `join` to the next. */
static int last_before_join(const struct ao_function *fn, int from, int way, int *join)
{
    for (*join = fn->blocks[from].succs[way];
         fn->blocks[*join].n_preds == 1 && fn->blocks[*join].n_succs == 1 && *join > from;
         *join = fn->blocks[from].succs[0])
        from = *join;
    return from;
}

/* The limit is `limit`, or for a search the infinity that it is known to be. */
static bool read_comparison(const struct ao_function *fn, const struct ao_insn *insn, int limit,
                            struct ao_extremum_test *test)
{
    if (insn->compare < AO_LT || insn->compare > AO_LE || insn->flags & AO_INSN_IS_QUIET)
        return false;
    struct ao_type type = fn->values[insn->args[0]].type;
    int side = insn->args[1] == limit || ao_query_infinity(&fn->values[insn->args[1]]);
    bool is_greater = insn->compare == AO_GT || insn->compare == AO_GE;
    *test =
        (struct ao_extremum_test){.block = insn->block,
                                  .comparison = (int)(insn - fn->insns),
                                  .selected = AO_NONE,
                                  .element = insn->args[!side],
                                  .limit = insn->args[side],
                                  .sign = is_greater == side ? 1 : -1,
                                  .is_strict = insn->compare == AO_GT || insn->compare == AO_LT};
    return type.kind == AO_TYPE_REAL && (type.bits == 32 || type.bits == 64) &&
           (test->limit == limit ||
            (!test->is_strict && is_first_limit(fn, test->limit, test->sign)));
}

static bool read_test(const struct ao_function *fn, int block, int limit,
                      struct ao_extremum_test *test)
{
    const struct ao_insn *branch = &fn->insns[fn->blocks[block].last];
    if (branch->op != AO_OP_BRANCH || !read_comparison(fn, branch, limit, test))
        return false;
    test->preds[0] = last_before_join(fn, block, 0, &test->join);
    return true;
}

static bool rejoins(const struct ao_function *fn, struct ao_extremum_test *test)
{
    int join;
    test->preds[1] = last_before_join(fn, test->block, 1, &join);
    return join == test->join && fn->blocks[join].loop == fn->blocks[test->block].loop &&
           join > test->block;
}

/* Whether `phi` takes the element if the test holds, and keeps `limit` otherwise. */
static bool takes_element(const struct ao_function *fn, const struct ao_extremum_test *test,
                          int phi, int limit)
{
    int kept = ao_phi_argument(fn, phi, test->preds[1]);
    if (test->selected != AO_NONE)
        return kept == test->selected;
    return ao_phi_argument(fn, phi, test->preds[0]) == test->element &&
           (kept == limit || (!test->is_strict && is_first_limit(fn, kept, test->sign)));
}

/* Later versions of GCC have made a select of the update by now. */
static bool read_select(const struct ao_function *fn, int block, struct ao_extremum *e)
{
    for (int i = fn->blocks[block].first; i < fn->blocks[block].last; i++) {
        const struct ao_insn *select = &fn->insns[i];
        if (select->op != AO_OP_SELECT || !ao_query_selects_by_flag(select) ||
            !is_phi_in(fn, select->args[3], fn->loops[e->loop].header) ||
            !is_defined_in(fn, select->args[0], block, block) ||
            fn->values[select->args[0]].n_uses != 1 ||
            def_of(fn, select->args[0])->op != AO_OP_COMPARE ||
            !read_comparison(fn, def_of(fn, select->args[0]), select->args[3], &e->update) ||
            e->update.element != select->args[2])
            continue;
        e->carried.limit = select->args[3];
        e->updated.limit = e->update.selected = select->result;
        e->update.preds[0] = e->update.preds[1] = last_before_join(fn, block, 0, &e->update.join);
        return true;
    }
    return false;
}

static bool read_branch(const struct ao_function *fn, int block, struct ao_extremum *e)
{
    const struct ao_insn *branch = &fn->insns[fn->blocks[block].last];
    for (int i = 0; branch->op == AO_OP_BRANCH && i < 2; i++)
        if (is_phi_in(fn, branch->args[i], fn->loops[e->loop].header))
            e->carried.limit = branch->args[i];
    return e->carried.limit != AO_NONE && read_test(fn, block, e->carried.limit, &e->update) &&
           rejoins(fn, &e->update);
}

/* The strict test in `block`, against a limit that the loop carries. */
static bool read_update(const struct ao_function *fn, int block, struct ao_extremum *e)
{
    if (!(fn->blocks[block].n_succs == 1 ? read_select : read_branch)(fn, block, e) ||
        !e->update.is_strict ||
        !is_defined_in(fn, e->update.element, fn->loops[e->loop].header, block))
        return false;
    for (const struct ao_insn *phi = &fn->insns[fn->blocks[e->update.join].first];
         phi->op == AO_OP_PHI && e->update.join > block; phi++)
        if (takes_element(fn, &e->update, phi->result, e->carried.limit))
            e->updated.limit = phi->result;
    return e->updated.limit != AO_NONE;
}

/* With a flag */

/* Gives `phi`, at the join of both tests, its part. False if it has none. */
static bool read_flag_phi(const struct ao_function *fn, int phi, struct ao_extremum *e)
{
    const struct ao_extremum_test *search = &e->search;
    int found = e->carried.found, args[4];
    for (int i = 0; i < 4; i++)
        args[i] = ao_phi_argument(fn, phi, (i < 2 ? &e->update : search)->preds[i % 2]);
    if (phi == e->updated.limit)
        return takes_element(fn, search, phi, e->carried.limit);
    if (args[0] == args[1] && args[1] == args[2] && args[2] == args[3])
        return true;
    if ((args[0] == found || is_true(fn, args[0])) && (args[1] == found || is_true(fn, args[1])) &&
        is_true(fn, args[2]) && (args[3] == found || is_integer(fn, args[3], 0)) &&
        fn->values[phi].type.handle == fn->values[found].type.handle &&
        e->updated.found == AO_NONE) {
        e->updated.found = phi;
        return true;
    }
    if (e->updated.nonempty != AO_NONE || args[0] != args[1] ||
        !is_phi_in(fn, args[0], fn->loops[e->loop].header) || !is_true(fn, args[2]) ||
        !is_true(fn, args[3]))
        return false;
    e->carried.nonempty = args[0];
    e->updated.nonempty = phi;
    e->nonempty_mark = args[2];
    return true;
}

static bool is_tested_edge(const struct ao_extremum *e, int pred)
{
    return pred == e->update.preds[0] || pred == e->update.preds[1] || pred == e->search.preds[0] ||
           pred == e->search.preds[1];
}

/* Whether the state is always one that the loop itself could have reached from the start: until a
   number is found the limit is infinite, and from then on the array is not empty. */
static bool is_consistent(const struct ao_function *fn, struct ao_extremum_state state,
                          struct ao_extremum *e)
{
    if (is_first_limit(fn, state.limit, e->update.sign))
        return is_integer(fn, state.found, 0);
    int block = def_of(fn, state.limit) ? def_of(fn, state.limit)->block : AO_NONE;
    if (!is_phi_in(fn, state.limit, block) || !is_phi_in(fn, state.found, block) ||
        (state.nonempty != AO_NONE && !is_phi_in(fn, state.nonempty, block)))
        return false;
    for (int i = 0; i < e->n_states; i++)
        if (def_of(fn, e->states[i].limit)->block == block)
            return e->states[i].limit == state.limit && e->states[i].found == state.found &&
                   e->states[i].nonempty == state.nonempty;
    if (e->n_states == AO_MOST_EXTREMUM_PHIS)
        return false;
    e->states[e->n_states++] = state;
    for (int i = 0; i < fn->blocks[block].n_preds; i++) {
        int pred = fn->blocks[block].preds[i];
        struct ao_extremum_state before = {
            ao_phi_argument(fn, state.limit, pred), ao_phi_argument(fn, state.found, pred),
            state.nonempty == AO_NONE ? AO_NONE : ao_phi_argument(fn, state.nonempty, pred)};
        ao_charge(e->n_states);
        if (!(block == e->update.join && is_tested_edge(e, pred)) && !is_consistent(fn, before, e))
            return false;
    }
    return true;
}

static bool is_empty_arm(const struct ao_function *fn, const struct ao_extremum_test *test, int way)
{
    for (int b = fn->blocks[test->block].succs[way]; b != test->join; b = fn->blocks[b].succs[0])
        if (fn->blocks[b].first != fn->blocks[b].last)
            return false;
    return true;
}

static bool has_empty_arms(const struct ao_function *fn, const struct ao_extremum_test *test)
{
    return is_empty_arm(fn, test, 0) && (test->selected != AO_NONE || is_empty_arm(fn, test, 1));
}

static bool read_flag_form(const struct ao_function *fn, int chooser, struct ao_extremum *e)
{
    const struct ao_loop *loop = &fn->loops[e->loop];
    const struct ao_insn *branch = &fn->insns[fn->blocks[chooser].last];
    if (branch->op != AO_OP_BRANCH || branch->compare > AO_NE ||
        !is_integer(fn, branch->args[1], 0) || !is_phi_in(fn, branch->args[0], loop->header))
        return false;
    e->chooser = chooser;
    e->way = branch->compare == AO_EQ;
    e->carried.found = branch->args[0];
    int fast = fn->blocks[chooser].succs[e->way], slow = fn->blocks[chooser].succs[!e->way];
    struct ao_extremum_test *search = &e->search;
    if (fn->blocks[fast].n_preds != 1 || fn->blocks[slow].n_preds != 1 ||
        !only_compute(fn, loop->header, loop->last_block) || !read_update(fn, fast, e) ||
        !read_test(fn, slow, e->carried.limit, search) || !rejoins(fn, search) ||
        search->is_strict || search->sign != e->update.sign || search->join != e->update.join ||
        !has_empty_arms(fn, search) || !has_empty_arms(fn, &e->update))
        return false;
    struct comparison c = {fn, {AO_NONE, AO_NONE}, loop->header, loop->last_block, MOST_COMPARED,
                           0};
    if (!are_same(&c, search->element, e->update.element))
        return false;
    for (const struct ao_insn *phi = &fn->insns[fn->blocks[search->join].first];
         phi->op == AO_OP_PHI; phi++)
        if (!read_flag_phi(fn, phi->result, e))
            return false;
    return e->updated.found != AO_NONE && is_consistent(fn, e->updated, e) &&
           is_consistent(fn, e->carried, e);
}

/* With a loop of its own */

/* The one PHI of `block` other than `known`; AO_NONE if there are more, or none. */
static int other_phi(const struct ao_function *fn, int block, int known)
{
    int found = AO_NONE, count = 0;
    for (const struct ao_insn *phi = &fn->insns[fn->blocks[block].first]; phi->op == AO_OP_PHI;
         phi++)
        if (phi->result != known) {
            found = phi->result;
            count++;
        }
    return count == 1 ? found : AO_NONE;
}

/* The way by which the header of `loop` leaves it; AO_NONE if it does not. */
static int exit_way(const struct ao_function *fn, int loop)
{
    const struct ao_block *header = &fn->blocks[fn->loops[loop].header];
    if (header->n_preds != 2 || fn->insns[header->last].op != AO_OP_BRANCH ||
        fn->loops[loop].latch == AO_NONE)
        return AO_NONE;
    return !ao_loop_contains(fn, loop, header->succs[0])   ? 0
           : !ao_loop_contains(fn, loop, header->succs[1]) ? 1
                                                           : AO_NONE;
}

/* Whether `loop` has no branches but its header's, and at most one in the block that follows. */
static bool has_one_test(const struct ao_function *fn, int loop, int *body)
{
    const struct ao_loop *l = &fn->loops[loop];
    if (exit_way(fn, loop) == AO_NONE)
        return false;
    *body = fn->blocks[l->header].succs[!exit_way(fn, loop)];
    for (int b = l->header + 1; b <= l->last_block; b++)
        if (fn->blocks[b].n_succs != 1 && b != *body)
            return false;
    return true;
}

static bool count_alike(struct comparison *c, int search, int rest)
{
    const struct ao_function *fn = c->fn;
    const struct ao_insn *a = &fn->insns[fn->blocks[fn->loops[search].header].last];
    const struct ao_insn *b = &fn->insns[fn->blocks[fn->loops[rest].header].last];
    return exit_way(fn, search) == exit_way(fn, rest) && a->compare == b->compare &&
           fn->values[c->counters[0]].type.kind == AO_TYPE_INTEGER &&
           fn->values[a->args[0]].type.kind == AO_TYPE_INTEGER &&
           are_same(c, a->args[0], b->args[0]) && are_same(c, a->args[1], b->args[1]) &&
           are_same(c, ao_phi_argument(fn, c->counters[0], fn->loops[search].latch),
                    ao_phi_argument(fn, c->counters[1], fn->loops[rest].latch));
}

/* Whether the way from a search that has found nothing to `entry` may be taken at once: it only
   picks a constant, by tests that do not depend on how far the search came. */
static bool picks_default(const struct comparison *c, const struct ao_extremum_test *test,
                          int search, int entry)
{
    const struct ao_function *fn = c->fn;
    const struct ao_loop *loop = &fn->loops[search];
    for (int b = loop->last_block + 1; b < entry; b++) {
        const struct ao_block *block = &fn->blocks[b];
        if (!ao_dominates(fn, loop->header, b) || block->loop != loop->parent || !block->n_succs)
            return false;
        for (int i = 0; i < block->n_succs; i++)
            if (block->succs[i] <= b || block->succs[i] > entry)
                return false;
        if (ao_dominates(fn, test->block, b))
            continue;
        for (const struct ao_insn *insn = &fn->insns[block->first]; insn <= &fn->insns[block->last];
             insn++) {
            bool closes = insn->op == AO_OP_PHI && insn->n_args == 1;
            if (insn->op != AO_OP_PHI && insn->op != AO_OP_JUMP && insn->op != AO_OP_BRANCH)
                return false;
            for (int i = 0; i < insn->n_args && !closes; i++)
                if (is_defined_in(fn, unclosed(fn, insn->args[i]), loop->header,
                                  loop->last_block) ||
                    (insn->op == AO_OP_BRANCH &&
                     fn->values[insn->args[i]].type.kind != AO_TYPE_INTEGER))
                    return false;
        }
    }
    return true;
}

/* The search's counter is used nowhere after `entry`, where it would be different. */
static bool ends_at(const struct ao_function *fn, int counter, int entry)
{
    const struct ao_value *value = &fn->values[counter];
    int header = fn->insns[value->def].block;
    ao_charge(value->n_uses);
    for (int u = 0; u < value->n_uses; u++) {
        const struct ao_insn *use = &fn->insns[value->uses[u]];
        if (use->block < header || use->block > entry ||
            (use->block == entry && use->op != AO_OP_PHI))
            return false;
    }
    return fn->blocks[header].last == value->def + 1;
}

/* The loop goes on from the number that the search has found, or from the element after it. */
static bool hands_over(struct comparison *c, const struct ao_extremum_test *test,
                       const struct ao_extremum *e, int entry)
{
    const struct ao_function *fn = c->fn;
    const struct ao_loop *rest = &fn->loops[e->loop];
    int limit = ao_phi_argument(fn, e->carried.limit, entry);
    int counter = ao_phi_argument(fn, c->counters[1], entry);
    if (!is_phi_in(fn, limit, entry) || other_phi(fn, entry, limit) != counter ||
        fn->values[limit].n_uses != 1 || fn->values[counter].n_uses != 1)
        return false;
    for (int i = 0; i < fn->blocks[entry].n_preds; i++) {
        int pred = fn->blocks[entry].preds[i];
        int first = unclosed(fn, ao_phi_argument(fn, limit, pred));
        int next = unclosed(fn, ao_phi_argument(fn, counter, pred));
        bool stays = next == c->counters[0];
        if (pred != test->preds[0] ? !stays || ao_dominates(fn, test->block, pred) ||
                                         is_defined_in(fn, first, c->first_block, test->block)
            : first == test->element
                ? !stays && !are_same(c, next, ao_phi_argument(fn, c->counters[1], rest->latch))
                : !stays || !is_first_limit(fn, first, test->sign))
            return false;
    }
    return true;
}

/* In the loop, only the update sees the limit. */
static bool hides_limit(const struct ao_function *fn, const struct ao_extremum *e)
{
    const struct ao_value *limit = &fn->values[e->carried.limit];
    ao_charge(limit->n_uses);
    for (int u = 0; u < limit->n_uses; u++)
        if (ao_loop_contains(fn, e->loop, fn->insns[limit->uses[u]].block) &&
            limit->uses[u] != e->update.comparison &&
            limit->uses[u] != fn->values[e->updated.limit].def)
            return false;
    return ao_phi_argument(fn, e->carried.limit, fn->loops[e->loop].latch) == e->updated.limit &&
           fn->values[e->updated.limit].n_uses == 1;
}

static bool read_search_form(const struct ao_function *fn, struct ao_extremum *e)
{
    const struct ao_loop *rest = &fn->loops[e->loop];
    int body, probe, entry = fn->blocks[rest->header].dominator;
    if (!has_one_test(fn, e->loop, &body) || !read_update(fn, body, e) || !hides_limit(fn, e) ||
        entry != rest->header - 1 || fn->blocks[entry].n_succs != 1 || !entry)
        return false;
    e->chooser = fn->blocks[entry].dominator;
    int search = fn->blocks[e->chooser].loop;
    struct ao_extremum_test *test = &e->search;
    if (!search || fn->loops[search].header != e->chooser ||
        fn->loops[search].parent != rest->parent || fn->loops[search].first_child != AO_NONE ||
        entry - fn->loops[search].last_block > MOST_BLOCKS_BETWEEN ||
        !has_one_test(fn, search, &probe) || !read_test(fn, probe, AO_NONE, test) ||
        test->sign != e->update.sign || test->join != entry ||
        !ao_loop_contains(fn, search, fn->blocks[probe].succs[1]) ||
        !only_compute(fn, e->chooser, rest->last_block))
        return false;
    struct comparison c = {
        fn,
        {other_phi(fn, e->chooser, AO_NONE), other_phi(fn, rest->header, e->carried.limit)},
        e->chooser,
        rest->last_block,
        MOST_COMPARED,
        0};
    return c.counters[0] != AO_NONE && c.counters[1] != AO_NONE &&
           count_alike(&c, search, e->loop) && are_same(&c, test->element, e->update.element) &&
           picks_default(&c, test, search, entry) && ends_at(fn, c.counters[0], entry) &&
           hands_over(&c, test, e, entry);
}

static void start(struct ao_extremum *extremum, int loop)
{
    const struct ao_extremum_state none = {AO_NONE, AO_NONE, AO_NONE};
    extremum->loop = loop;
    extremum->carried = extremum->updated = none;
    extremum->n_states = 0;
}

bool ao_find_extremum(const struct ao_function *fn, int loop, struct ao_extremum *extremum)
{
    for (int b = fn->loops[loop].header; b <= fn->loops[loop].last_block; b++) {
        start(extremum, loop);
        if (read_flag_form(fn, b, extremum))
            return true;
    }
    start(extremum, loop);
    return read_search_form(fn, extremum);
}
