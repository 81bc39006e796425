/* Recognises the indices that choose between affine values by an affine condition: minima, maxima,
   selects, PHIs after a branch on counters, and remainders such as (i + 1) % n. They stay data,
   and their symbols get the operands as `args`. */
#include "extract/trace.h"

enum {
    DEEPEST_CHOICE = 3,
    FURTHEST_WRAP = 8
};

static bool describe(struct ao_scop *scop, int symbol, int depth, struct ao_need **need);

static bool is_piecewise(struct ao_scop *scop, ao_poly p, int depth, struct ao_need **need)
{
    for (int i = 0; p && i < p->n; i++)
        for (int d = 0; d < p->at[i].degree; d++) {
            int symbol = p->at[i].symbols[d];
            if (scop->symbols.at[symbol].kind == AO_SYMBOL_DATA &&
                !describe(scop, symbol, depth, need))
                return false;
        }
    return p != NULL;
}

/* Whether each way into the PHI's block is one chain of affine branches. */
static bool merges_affine_arms(struct ao_scop *scop, const struct ao_insn *phi)
{
    const struct ao_block *blocks = scop->fn->blocks;
    int head = blocks[phi->block].dominator;
    if (ao_is_loop_header(scop->fn, phi->block) || !ao_on_path(scop, head))
        return false;
    for (int i = 0; i < phi->n_args; i++)
        for (int from = blocks[phi->block].preds[i];; from = blocks[from].dominator) {
            const struct ao_traced_block *traced = ao_traced(scop, from);
            if (!ao_on_path(scop, from) || blocks[from].loop != blocks[phi->block].loop ||
                (blocks[from].n_succs > 1 && (traced->way != AO_WAY_BOTH || !traced->condition)))
                return false;
            if (from == head)
                break;
            if (blocks[from].n_preds != 1)
                return false;
        }
    return true;
}

static bool chooses_affinely(struct ao_scop *scop, const struct ao_insn *insn,
                             struct ao_need **need)
{
    if (insn->op == AO_OP_PHI)
        return merges_affine_arms(scop, insn);
    if (insn->op != AO_OP_SELECT)
        return scop->fn->values[insn->result].type.kind == AO_TYPE_INTEGER &&
               (insn->op == AO_OP_MIN || insn->op == AO_OP_MAX || insn->op == AO_OP_MOD);
    const struct ao_condition *condition = ao_select_condition(scop, insn, true);
    if (condition->is_affine)
        *need = ao_both(scop, *need, condition->need);
    return condition->is_affine;
}

static bool is_near_zero(ao_poly p, int64_t least)
{
    return ao_poly_is_constant(p) && ao_poly_constant_term(p) >= least &&
           ao_poly_constant_term(p) <= FURTHEST_WRAP;
}

/* Whether the loop's counter, a little shifted, is divided by about its own count. */
static bool wraps_once(struct ao_scop *scop, const struct ao_insn *insn, ao_polys args,
                       struct ao_need **need)
{
    int depth = ao_depth_of(scop, insn->block);
    ao_poly dividend = args.at[0], divisor = args.at[1];
    ao_poly shift = ao_poly_sub(dividend, ao_symbol_poly(scop, depth - 1));
    ao_poly last = ao_last_iteration(scop, scop->fn->blocks[insn->block].loop).poly;
    if (!ao_is_invariant(scop, divisor) || !is_near_zero(ao_poly_sub(divisor, last), 1) ||
        !(is_near_zero(shift, 0) || is_near_zero(ao_poly_sub(divisor, shift), 0)))
        return false;
    ao_poly rooms[] = {dividend,
                       ao_poly_offset(ao_poly_sub(ao_poly_scale(divisor, 2), dividend), -1)};
    for (int i = 0; i < 2; i++)
        *need = ao_need(scop, (struct ao_need){.kind = AO_NEED_RANGE,
                                               .first = *need,
                                               .poly = rooms[i],
                                               .greatest = INT64_MAX,
                                               .block = insn->block});
    return true;
}

static bool describe(struct ao_scop *scop, int symbol, int depth, struct ao_need **need)
{
    const struct ao_function *fn = scop->fn;
    const struct ao_value *value = &fn->values[scop->symbols.at[symbol].value];
    const struct ao_insn *insn = &fn->insns[value->def];
    bool is_pointer = value->type.kind == AO_TYPE_POINTER;
    if (depth > DEEPEST_CHOICE || !ao_depth_of(scop, insn->block) ||
        !chooses_affinely(scop, insn, need))
        return false;
    ao_polys args = {0};
    for (int i = insn->op == AO_OP_SELECT ? 2 : 0; i < insn->n_args; i++) {
        int block = insn->op == AO_OP_PHI ? fn->blocks[insn->block].preds[i] : insn->block;
        struct ao_meaning arg = is_pointer ? ao_evaluate(scop, insn->args[i], block)
                                           : ao_evaluate_exact(scop, insn->args[i], block);
        if (!is_piecewise(scop, arg.poly, depth + 1, need))
            return false;
        *need = ao_both(scop, *need, arg.need);
        AO_PUSH(&scop->pool, args, arg.poly);
    }
    if (insn->op == AO_OP_MOD && !wraps_once(scop, insn, args, need))
        return false;
    scop->symbols.at[symbol].args = args;
    return true;
}

struct ao_need *ao_describe_pieces(struct ao_scop *scop, ao_poly address)
{
    struct ao_need *need = NULL;
    is_piecewise(scop, address, 0, &need);
    return need;
}

int ao_piecewise_symbol(const struct ao_scop *scop, ao_poly p)
{
    for (int i = 0; p && i < p->n; i++)
        for (int d = 0; d < p->at[i].degree; d++) {
            const struct ao_symbol *symbol = &scop->symbols.at[p->at[i].symbols[d]];
            if (symbol->kind == AO_SYMBOL_DATA && symbol->args.n)
                return p->at[i].symbols[d];
        }
    return AO_NONE;
}
