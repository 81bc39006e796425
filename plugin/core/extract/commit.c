/* Evaluates the path's bounds, branches and addresses, and commits to what their meanings need. */
#include "extract/trace.h"
#include "model/assumptions.h"

enum {
    MOST_AFFINE_BRANCHES = 4, /* in one `if` statement; each multiplies the copies of a loop */
    /* In one loop. isl needs code for each order that the cuts along its own counter can be in. */
    MOST_CUTS = 8,
    MOST_CUTS_OF_COUNTER = 3,
    MOST_COPIED_INSNS = 1500 /* of an innermost loop, if each cut doubles them */
};

bool ao_is_settled(struct ao_need *need)
{
    if (!need || need->is_committed)
        return true;
    return need->is_committed = need->kind == AO_NEED_BOTH && ao_is_settled(need->first) &&
                                ao_is_settled(need->second);
}

static void use_symbols(struct ao_scop *scop, ao_poly p)
{
    for (int i = 0; p && i < p->n; i++)
        for (int d = 0; d < p->at[i].degree; d++) {
            struct ao_symbol *symbol = &scop->symbols.at[p->at[i].symbols[d]];
            if (symbol->is_used)
                continue;
            symbol->is_used = true;
            if (symbol->kind == AO_SYMBOL_FIELD)
                use_symbols(scop, symbol->address);
            AO_EACH (arg, symbol->args)
                use_symbols(scop, arg);
        }
}

static void commit_need(struct ao_scop *scop, struct ao_need *need)
{
    if (!need || need->is_committed)
        return;
    need->is_committed = true;
    commit_need(scop, need->first);
    commit_need(scop, need->second);
    use_symbols(scop, need->poly);
    if (need->kind == AO_NEED_CHOICE)
        ao_hint_way(scop, need->block, ao_guess_choice(scop->fn, need->block));
    else if (need->kind != AO_NEED_BOTH)
        AO_PUSH(&scop->pool, scop->trace->committed, need);
}

static ao_poly commit(struct ao_scop *scop, struct ao_meaning meaning)
{
    commit_need(scop, meaning.need);
    use_symbols(scop, meaning.poly);
    return meaning.poly;
}

static void use_condition(struct ao_scop *scop, const struct ao_condition *condition)
{
    if (!condition)
        return;
    commit(scop, (struct ao_meaning){condition->poly, false, condition->need});
    use_condition(scop, condition->left);
    use_condition(scop, condition->right);
}

static bool is_affine_in_counters(const struct ao_condition *condition)
{
    return condition->is_affine && condition->kinds & AO_SYMBOL_COUNTER;
}

static bool is_conjunction(const struct ao_condition *condition)
{
    if (condition->kind == AO_CONDITION_ALL)
        return is_conjunction(condition->left) && is_conjunction(condition->right);
    return condition->poly &&
           (condition->is_affine || condition->kind != AO_CONDITION_NONNEGATIVE) &&
           !(condition->kinds & (AO_SYMBOL_VARYING | AO_SYMBOL_ALLOCATION));
}

/* Whether an alternative of `condition` is true whatever the symbols are. */
static bool is_certain(const struct ao_condition *condition)
{
    if (condition->kind == AO_CONDITION_ANY)
        return is_certain(condition->left) || is_certain(condition->right);
    return condition->kind == AO_CONDITION_NONZERO && !condition->need &&
           ao_poly_is_constant(condition->poly) && !ao_poly_is_zero(condition->poly);
}

static bool commit_one_way(struct ao_scop *scop, int index)
{
    const struct ao_block *block = &scop->fn->blocks[index];
    const struct ao_insn *branch = &scop->fn->insns[block->last];
    struct ao_traced_block *traced = ao_traced(scop, index);
    const struct ao_condition *condition = ao_branch_condition(scop, index, traced->way);
    if (is_certain(condition))
        return true;
    if (is_affine_in_counters(condition) && ao_work_along(scop->survey, scop->survey->work_to_latch,
                                                          index, block->succs[!traced->way]) >= 0)
        return ao_hint_way(scop, index, AO_WAY_BOTH);
    if (is_conjunction(condition) || is_affine_in_counters(condition)) {
        traced->condition = condition;
        use_condition(scop, condition);
        return true;
    }
    /* The guard repeats the branch as it is. */
    for (int i = 0; i < 2; i++)
        if (!ao_is_invariant(scop, commit(scop, ao_evaluate(scop, branch->args[i], index))))
            return ao_fail(scop, ao_why_data_decide(scop, index), block->last);
    traced->is_repeated = true;
    return true;
}

static bool is_branch(const struct ao_scop *scop, int block)
{
    return scop->fn->insns[scop->fn->blocks[block].last].op == AO_OP_BRANCH;
}

static void add_cuts(struct ao_scop *scop, int loop, const struct ao_condition *condition)
{
    if (!condition->poly) {
        add_cuts(scop, loop, condition->left);
        add_cuts(scop, loop, condition->right);
        return;
    }
    AO_EACH (cut, scop->trace->cuts)
        if (cut.loop == loop && (ao_poly_is_constant(ao_poly_sub(cut.poly, condition->poly)) ||
                                 ao_poly_is_constant(ao_poly_add(cut.poly, condition->poly))))
            return;
    AO_PUSH(&scop->pool, scop->trace->cuts, ((struct ao_cut){loop, condition->poly}));
}

static bool has_few_cuts(const struct ao_scop *scop, int block)
{
    const struct ao_function *fn = scop->fn;
    const struct ao_loop *loop = &fn->loops[fn->blocks[block].loop];
    int cuts = 0, cuts_of_counter = 0, depth = ao_depth_of(scop, block);
    AO_EACH (cut, scop->trace->cuts)
        if (depth && cut.loop == fn->blocks[block].loop) {
            cuts++;
            cuts_of_counter += ao_poly_mentions(cut.poly, depth - 1);
        }
    if (cuts > MOST_CUTS || cuts_of_counter > MOST_CUTS_OF_COUNTER)
        return false;
    return !cuts || loop->first_child != AO_NONE ||
           (fn->blocks[loop->last_block].last - fn->blocks[loop->header].first) << cuts <=
               MOST_COPIED_INSNS;
}

static bool arms_are_affine(struct ao_scop *scop, int head)
{
    int branches = 0, earlier_cuts = scop->trace->cuts.n;
    bool are_affine = true;
    for (int b = head; b < ao_traced(scop, head)->merge && are_affine; b++) {
        bool belongs = b == head || (ao_on_path(scop, b) && ao_traced(scop, b)->head == head);
        if (!belongs || !is_branch(scop, b))
            continue;
        const struct ao_condition *condition = ao_branch_condition(scop, b, 0);
        are_affine = ++branches <= MOST_AFFINE_BRANCHES && is_affine_in_counters(condition);
        if (are_affine)
            add_cuts(scop, scop->fn->blocks[b].loop, condition);
    }
    if (are_affine && has_few_cuts(scop, head))
        return true;
    scop->trace->cuts.n = earlier_cuts;
    return false;
}

static bool commit_branch(struct ao_scop *scop, int index)
{
    struct ao_traced_block *traced = ao_traced(scop, index);
    if (traced->way != AO_WAY_BOTH)
        return commit_one_way(scop, index);
    if (ao_depth_of(scop, index) &&
        scop->survey->loops[scop->fn->blocks[index].loop].exit_block == index)
        return true;
    if (traced->merge != AO_NONE)
        traced->branches_on_data = !arms_are_affine(scop, index);
    if (traced->branches_on_data || ao_in_data_arm(scop, index))
        return true;
    traced->condition = ao_branch_condition(scop, index, 0);
    use_condition(scop, traced->condition);
    return traced->condition->is_affine ||
           ao_fail(scop, AO_REFUSE_LOOP_CONTROL, scop->fn->blocks[index].last);
}

static bool commit_address(struct ao_scop *scop, const struct ao_memref *ref, int block)
{
    struct ao_meaning address = ao_evaluate_address(scop, ref, block);
    address.need = ao_both(scop, address.need, ao_describe_pieces(scop, address.poly));
    return commit(scop, address) != NULL;
}

static bool commit_insn(struct ao_scop *scop, int index)
{
    const struct ao_insn *insn = &scop->fn->insns[index];
    enum ao_role role = scop->survey->roles[index];
    bool is_known = true;
    if (insn->op != AO_OP_CLOBBER) {
        if (insn->read)
            is_known &= commit_address(scop, insn->read, insn->block);
        if (insn->write)
            is_known &= commit_address(scop, insn->write, insn->block);
    }
    for (int i = 0; role != AO_ROLE_PLAIN && i < insn->n_args; i++) {
        bool is_fill_byte = role == AO_ROLE_BLOCK_CALL && i == 1 &&
                            scop->fn->values[insn->args[i]].type.kind != AO_TYPE_POINTER;
        if (is_fill_byte || (role == AO_ROLE_RELEASE && i > 0))
            continue;
        ao_poly arg = commit(scop, ao_evaluate(scop, insn->args[i], insn->block));
        is_known &= role == AO_ROLE_ALLOCATION ? ao_is_invariant(scop, arg) : arg != NULL;
    }
    if (!is_known && scop->survey->is_loop_buffer[index] && ao_depth_of(scop, insn->block))
        return ao_fail(scop, AO_REFUSE_LOOP_CALLS, index);
    if (!is_known)
        return ao_fail(scop, AO_REFUSE_ADDRESS_UNKNOWN, index);
    return insn->op != AO_OP_BRANCH || commit_branch(scop, insn->block);
}

static bool commit_block(struct ao_scop *scop, int block)
{
    if (ao_depth_of(scop, block) && ao_is_loop_header(scop->fn, block)) {
        int loop = scop->fn->blocks[block].loop;
        if (!ao_is_affine(scop, commit(scop, ao_last_iteration(scop, loop))))
            return ao_fail(scop, ao_why_uncounted(scop, loop),
                           scop->fn->blocks[scop->survey->loops[loop].exit_block].last);
    }
    for (int i = ao_first_insn(scop, block); i <= ao_last_insn(scop, block); i++)
        if (!commit_insn(scop, i))
            return false;
    return true;
}

static void schedule_no_later(struct ao_symbol *symbol, int position)
{
    if (symbol->position < 0 || position < symbol->position)
        symbol->position = position;
}

/* A field under a branch on data may be loaded early if a later field of its own struct is sure to
   be loaded. That p[1].x is loaded says nothing of p[0].x, which may lie in another page. */
static bool borrow_position(struct ao_scop *scop, const struct ao_need *need)
{
    struct ao_symbol *symbol = &scop->symbols.at[need->symbol];
    const struct ao_memref *read = scop->fn->insns[need->insn].read;
    if (symbol->position >= 0 || !read || read->n_terms || read->offset < 0)
        return symbol->position >= 0;
    const struct ao_value *base = &scop->fn->values[read->base];
    if (base->kind == AO_VALUE_OBJECT && base->is_local &&
        read->offset + read->size <= base->constant) {
        symbol->position = need->insn;
        return true;
    }
    AO_EACH (sure, scop->trace->committed) {
        const struct ao_memref *other =
            sure->kind == AO_NEED_HOIST ? scop->fn->insns[sure->insn].read : NULL;
        if (other && !ao_in_data_arm(scop, sure->block) && other->base == read->base &&
            !other->n_terms && ao_query_same_struct(read, other) &&
            other->offset + other->size >= read->offset + read->size)
            schedule_no_later(symbol, sure->insn);
    }
    return symbol->position >= 0;
}

static bool place_hoisted_symbols(struct ao_scop *scop)
{
    AO_EACH (need, scop->trace->committed) {
        if (need->kind != AO_NEED_HOIST)
            continue;
        const struct ao_insn *insn = &scop->fn->insns[need->insn];
        struct ao_symbol *symbol = &scop->symbols.at[need->symbol];
        use_symbols(scop, ao_symbol_poly(scop, need->symbol));
        if (insn->read)
            AO_PUSH(&scop->pool, symbol->loads, need->insn);
        if (!ao_in_data_arm(scop, need->block) || !(insn->read || insn->flags & AO_INSN_MAY_TRAP))
            schedule_no_later(symbol, need->insn);
    }
    AO_EACH (need, scop->trace->committed)
        if (need->kind == AO_NEED_HOIST && !borrow_position(scop, need))
            ao_hint_data(scop, scop->fn->insns[need->insn].result);
    return !scop->trace->wants_retry;
}

static bool equate_branch(struct ao_scop *scop, const struct ao_condition *condition, int block)
{
    if (condition->kind == AO_CONDITION_ALL)
        return equate_branch(scop, condition->left, block) &&
               equate_branch(scop, condition->right, block);
    if (condition->kind != AO_CONDITION_ZERO)
        return true;
    return ao_equate(scop, condition->poly, AO_BECAUSE_PATH) ||
           ao_fail(scop, AO_REFUSE_LOOP_CONTROL, scop->fn->blocks[block].last);
}

/* One name for each value lets the model see that two accesses go to one array. */
static bool equate_symbols(struct ao_scop *scop)
{
    AO_EACH (field, scop->symbols)
        for (int i = 0; field.is_used && field.kind == AO_SYMBOL_FIELD && i < scop->symbols.n;
             i++) {
            ao_charge(1);
            const struct ao_symbol *other = &scop->symbols.at[i];
            if (i != field_at && other->is_used && other->address &&
                other->type.kind == field.type.kind && field.type.kind <= AO_TYPE_POINTER &&
                other->type.bits == field.type.bits &&
                ao_poly_equal(ao_resolve(scop, other->address), ao_resolve(scop, field.address)))
                ao_equate(scop,
                          ao_poly_sub(ao_symbol_poly(scop, field_at), ao_symbol_poly(scop, i)),
                          AO_BECAUSE_LAYOUT);
        }
    AO_EACH (need, scop->trace->committed)
        if (need->kind == AO_NEED_ZERO && !ao_equate(scop, need->poly, AO_BECAUSE_LAYOUT))
            return ao_fail(scop, AO_REFUSE_LOOP_BOUND, AO_NONE);
    AO_EACH (block, scop->trace->blocks) {
        const struct ao_traced_block *traced = ao_traced(scop, block);
        if (traced->condition && !(traced->condition->kinds & AO_SYMBOL_COUNTER) &&
            traced->way != AO_WAY_BOTH && !equate_branch(scop, traced->condition, block))
            return false;
    }
    return true;
}

bool ao_commit_path(struct ao_scop *scop)
{
    AO_EACH (block, scop->trace->blocks)
        if (!commit_block(scop, block))
            return false;
    return !scop->trace->wants_retry && place_hoisted_symbols(scop) && equate_symbols(scop);
}

void ao_note_wrapping_indices(struct ao_scop *scop)
{
    AO_EACH (need, scop->trace->committed) {
        int depth = need->kind == AO_NEED_RANGE && ao_on_path(scop, need->block)
                        ? ao_depth_of(scop, need->block)
                        : 0;
        const struct ao_surveyed_loop *loop =
            &scop->survey->loops[scop->fn->blocks[need->block].loop];
        if (depth && need->greatest == UINT32_MAX && ao_poly_mentions(need->poly, depth - 1) &&
            !ao_poly_is_constant(ao_poly_sub(need->poly, ao_symbol_poly(scop, depth - 1))) &&
            loop->height == 1)
            scop->survey->traced_loops[scop->fn->blocks[need->block].loop]
                .node->has_wrapping_index = true;
    }
}
