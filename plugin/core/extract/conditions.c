/* Branch conditions as formulas over polynomials. */
#include "extract/trace.h"

enum {
    MOST_CONNECTIVES = 4
};

static const struct ao_condition unknown = {.kinds = AO_SYMBOL_DATA};

static const struct ao_condition *atom(struct ao_scop *scop, enum ao_condition_kind kind, ao_poly p,
                                       struct ao_need *need)
{
    if (!p)
        return &unknown;
    struct ao_condition *condition = AO_NEW(&scop->pool, struct ao_condition, 1);
    *condition = (struct ao_condition){kind, p, .need = need, .kinds = ao_kinds(scop, p),
                                       .is_affine = ao_is_affine(scop, p)};
    return condition;
}

static const struct ao_condition *join(struct ao_scop *scop, enum ao_condition_kind kind,
                                       const struct ao_condition *left,
                                       const struct ao_condition *right)
{
    if (left == &unknown || right == &unknown)
        return &unknown;
    struct ao_condition *condition = AO_NEW(&scop->pool, struct ao_condition, 1);
    *condition = (struct ao_condition){kind,
                                       NULL,
                                       left,
                                       right,
                                       ao_both(scop, left->need, right->need),
                                       left->kinds | right->kinds,
                                       left->is_affine && right->is_affine};
    return condition;
}

static const struct ao_condition *equality(struct ao_scop *scop, const struct ao_insn *insn,
                                           bool equal)
{
    struct ao_type type = scop->fn->values[insn->args[0]].type;
    struct ao_meaning a = ao_evaluate(scop, insn->args[0], insn->block);
    struct ao_meaning b = ao_evaluate(scop, insn->args[1], insn->block);
    if (a.is_exact && ao_poly_is_constant(b.poly))
        b = ao_make_exact(scop, b, type, insn->block);
    ao_poly difference = ao_poly_sub(a.poly, b.poly);
    struct ao_need *need = ao_both(scop, a.need, b.need);
    int symbol = ao_poly_as_symbol(difference);
    /* The guard either makes the allocation succeed or falls back. */
    if (symbol >= 0 && scop->symbols.at[symbol].kind == AO_SYMBOL_ALLOCATION)
        difference = ao_number(scop, 1);
    else if (!(a.is_exact && b.is_exact) && type.kind == AO_TYPE_INTEGER && symbol < 0) {
        /* Equal bits are equal numbers if the difference is too small to wrap. */
        int64_t largest = type.bits < 64 ? ((int64_t)1 << type.bits) - 1 : INT64_MAX;
        need = ao_need(scop, (struct ao_need){.kind = AO_NEED_RANGE,
                                              .first = need,
                                              .poly = difference,
                                              .least = -largest,
                                              .greatest = largest,
                                              .block = insn->block});
    } else if (symbol >= 0 && !(a.is_exact && b.is_exact) &&
               (symbol < AO_N_COUNTERS || scop->symbols.at[symbol].type.bits > type.bits)) {
        need = ao_make_exact(scop, (struct ao_meaning){difference, false, need}, type, insn->block)
                   .need;
        if (!need)
            return &unknown;
    }
    return atom(scop, equal ? AO_CONDITION_ZERO : AO_CONDITION_NONZERO, difference, need);
}

/* `(unsigned)(i - low) <= width` is how GCC tests a range, and it relies on the wrap. */
static const struct ao_condition *range_test(struct ao_scop *scop, const struct ao_insn *insn,
                                             enum ao_compare compare)
{
    const struct ao_value *limit = &scop->fn->values[insn->args[1]];
    struct ao_meaning tested = ao_evaluate(scop, insn->args[0], insn->block);
    struct ao_type as_signed = limit->type;
    as_signed.is_unsigned = false;
    if (!limit->type.is_unsigned || limit->kind != AO_VALUE_INTEGER || limit->constant < 0 ||
        tested.is_exact || ao_poly_constant_term(tested.poly) >= 0 ||
        !(ao_kinds(scop, tested.poly) & AO_SYMBOL_COUNTER) ||
        scop->survey->loops[scop->fn->blocks[insn->block].loop].exit_block == insn->block)
        return NULL;
    tested = ao_make_exact(scop, tested, as_signed, insn->block);
    int64_t width = limit->constant - (compare == AO_LT || compare == AO_GE);
    ao_poly room = ao_poly_sub(ao_number(scop, width), tested.poly);
    bool inside = compare == AO_LT || compare == AO_LE;
    ao_poly sides[] = {tested.poly, room};
    for (int i = 0; i < 2 && !inside; i++)
        sides[i] = ao_poly_offset(ao_poly_scale(sides[i], -1), -1);
    return join(scop, inside ? AO_CONDITION_ALL : AO_CONDITION_ANY,
                atom(scop, AO_CONDITION_NONNEGATIVE, sides[0], tested.need),
                atom(scop, AO_CONDITION_NONNEGATIVE, sides[1], NULL));
}

static const struct ao_condition *ordering(struct ao_scop *scop, const struct ao_insn *insn,
                                           enum ao_compare compare)
{
    /* Pointers are ordered only within one object, where their difference cannot wrap. */
    bool pointers = scop->fn->values[insn->args[0]].type.kind == AO_TYPE_POINTER;
    const struct ao_condition *range = pointers ? NULL : range_test(scop, insn, compare);
    if (range)
        return range;
    struct ao_meaning sides[2];
    for (int i = 0; i < 2; i++)
        sides[i] = pointers ? ao_evaluate(scop, insn->args[i], insn->block)
                            : ao_evaluate_exact(scop, insn->args[i], insn->block);
    int greater = compare == AO_LT || compare == AO_LE;
    ao_poly difference = ao_poly_sub(sides[greater].poly, sides[!greater].poly);
    return atom(scop, AO_CONDITION_NONNEGATIVE,
                ao_poly_offset(difference, compare == AO_LT || compare == AO_GT ? -1 : 0),
                ao_both(scop, sides[0].need, sides[1].need));
}

/* When `value` is zero, and so each of the numbers whose bits it joins. */
static const struct ao_condition *all_zero(struct ao_scop *scop, int value, int block, int depth)
{
    if (depth < MOST_CONNECTIVES && ao_defined_on_path(scop, value) &&
        ao_joins_differences(scop->fn, value)) {
        const int *parts = scop->fn->insns[scop->fn->values[value].def].args;
        return join(scop, AO_CONDITION_ALL, all_zero(scop, parts[0], block, depth + 1),
                    all_zero(scop, parts[1], block, depth + 1));
    }
    struct ao_meaning part = ao_evaluate_exact(scop, value, block);
    return atom(scop, AO_CONDITION_ZERO, part.poly, part.need);
}

static const struct ao_condition *comparison(struct ao_scop *scop, const struct ao_insn *insn,
                                             bool holds, int depth);

static const struct ao_condition *truth(struct ao_scop *scop, int value, int block, bool holds,
                                        int depth)
{
    const struct ao_value *v = &scop->fn->values[value];
    const struct ao_condition *found = &unknown;
    if (v->kind == AO_VALUE_RESULT && depth < MOST_CONNECTIVES &&
        !scop->survey->is_replaced[v->def] &&
        ao_loop_contains(scop->fn, scop->fn->blocks[scop->fn->insns[v->def].block].loop, block)) {
        const struct ao_insn *insn = &scop->fn->insns[v->def];
        if (insn->op == AO_OP_COMPARE)
            found = comparison(scop, insn, holds, depth + 1);
        else if (insn->op == AO_OP_NOT)
            found = truth(scop, insn->args[0], block, !holds, depth + 1);
        else if (insn->op == AO_OP_AND || insn->op == AO_OP_OR)
            found =
                join(scop, (insn->op == AO_OP_AND) == holds ? AO_CONDITION_ALL : AO_CONDITION_ANY,
                     truth(scop, insn->args[0], block, holds, depth + 1),
                     truth(scop, insn->args[1], block, holds, depth + 1));
    }
    if (found != &unknown)
        return found;
    struct ao_meaning flag = ao_evaluate(scop, value, block);
    return flag.is_exact
               ? atom(scop, holds ? AO_CONDITION_NONZERO : AO_CONDITION_ZERO, flag.poly, flag.need)
               : &unknown;
}

static const struct ao_condition *comparison(struct ao_scop *scop, const struct ao_insn *insn,
                                             bool holds, int depth)
{
    const struct ao_value *right = &scop->fn->values[insn->args[1]];
    if (right->type.kind != AO_TYPE_INTEGER && right->type.kind != AO_TYPE_POINTER)
        return &unknown;
    /* Each comparison is numbered next to its opposite. */
    enum ao_compare compare = insn->compare ^ !holds;
    if (compare != AO_EQ && compare != AO_NE)
        return ordering(scop, insn, compare);
    if (right->type.bits == 1 && right->kind == AO_VALUE_INTEGER)
        return truth(scop, insn->args[0], insn->block, (compare == AO_EQ) == !!right->constant,
                     depth);
    if (compare == AO_EQ && right->kind == AO_VALUE_INTEGER && !right->constant &&
        ao_joins_differences(scop->fn, insn->args[0]))
        return all_zero(scop, insn->args[0], insn->block, 0);
    return equality(scop, insn, compare == AO_EQ);
}

const struct ao_condition *ao_select_condition(struct ao_scop *scop, const struct ao_insn *insn,
                                               bool holds)
{
    return comparison(scop, insn, holds, 0);
}

const struct ao_condition *ao_branch_condition(struct ao_scop *scop, int block, int way)
{
    return comparison(scop, &scop->fn->insns[scop->fn->blocks[block].last], way == 0, 0);
}
