/* Code for symbols and polynomials. */
#include "codegen/lowering.h"

#define SAFE_MAGNITUDE 0x1.fp62
/* No target puts objects on both sides of 2^63, so this leaves room to add an offset. */
#define LARGEST_POINTER 0x1p62
/* More than any array has elements, and small enough to scale and add without overflow. */
#define LARGEST_PRODUCT 0x1p52

ao_operand ao_lower_variable(struct ao_lowering *lowering, int variable)
{
    if (!lowering->variables[variable])
        lowering->variables[variable] = ao_build_variable(lowering->scop->variables.at[variable]);
    return lowering->variables[variable];
}

static ao_operand outside_value(struct ao_lowering *lowering, int value)
{
    lowering->scop->is_pinned[value] = true;
    return ao_build_value(lowering->builder, value);
}

static ao_operand symbol_operand(struct ao_lowering *lowering, int index)
{
    const struct ao_symbol *symbol = &lowering->scop->symbols.at[index];
    if (symbol->kind == AO_SYMBOL_OUTSIDE && !lowering->symbols[index])
        return outside_value(lowering, symbol->value);
    if (symbol->kind == AO_SYMBOL_DATA)
        return ao_lower_variable(lowering, symbol->variable);
    return lowering->symbols[index];
}

void ao_hide_integers(struct ao_lowering *lowering, ao_poly only_in)
{
    const struct ao_function *fn = lowering->scop->fn;
    AO_EACH (symbol, lowering->scop->symbols)
        if (symbol.kind == AO_SYMBOL_OUTSIDE && symbol.is_used && !symbol.replacement &&
            symbol.type.kind == AO_TYPE_INTEGER && symbol.type.bits >= 32 &&
            symbol.type.bits <= fn->pointer_bits && !lowering->symbols[symbol_at] &&
            (!only_in || ao_poly_mentions(only_in, symbol_at)))
            lowering->symbols[symbol_at] =
                ao_build_opaque(lowering->builder, outside_value(lowering, symbol.value));
}

static ao_operand symbol_in(struct ao_lowering *lowering, int index, struct ao_type type)
{
    if (index >= AO_N_COUNTERS)
        return ao_build_convert(lowering->builder, type, symbol_operand(lowering, index));
    const struct ao_counter *counter = &lowering->counters[index];
    return ao_build_convert(lowering->builder, type,
                            type.bits <= 32 ? counter->narrow : counter->wide);
}

static ao_operand combine(struct ao_lowering *lowering, enum ao_op op, ao_operand left,
                          ao_operand right)
{
    return left ? ao_build_binary(lowering->builder, op, left, right) : right;
}

static int innermost_counter(const struct ao_term *term)
{
    for (int d = 0; d < term->degree; d++)
        if (term->symbols[d] < AO_N_COUNTERS)
            return term->symbols[d];
    return -1;
}

/* Invariant terms come first and inner counters last, so that partial sums can leave loops.
   The constant comes at the very end, so that neighbouring elements share the rest. */
static ao_operand wrapping_sum(struct ao_lowering *lowering, ao_poly p, struct ao_type type)
{
    ao_operand sum = NULL;
    for (int counter = -1; counter < AO_N_COUNTERS; counter++)
        for (int i = 0; i < p->n; i++) {
            const struct ao_term *term = &p->at[i];
            if (!term->degree || innermost_counter(term) != counter)
                continue;
            ao_operand product =
                term->coefficient == 1 ? NULL : ao_build_integer(type, term->coefficient);
            for (int d = 0; d < term->degree; d++)
                product = combine(lowering, AO_OP_MUL, product,
                                  symbol_in(lowering, term->symbols[d], type));
            sum = combine(lowering, AO_OP_ADD, sum, product);
        }
    int64_t constant = ao_poly_constant_term(p);
    return constant || !sum ? combine(lowering, AO_OP_ADD, sum, ao_build_integer(type, constant))
                            : sum;
}

static int added_pointer(const struct ao_scop *scop, ao_poly p)
{
    int found = AO_NONE;
    for (int i = 0; i < p->n; i++)
        if (p->at[i].degree && scop->symbols.at[p->at[i].symbols[0]].type.kind == AO_TYPE_POINTER) {
            /* With two pointers, adding to either could mislead GCC about the object. */
            if (found != AO_NONE || p->at[i].degree > 1 || p->at[i].coefficient != 1)
                return AO_NONE;
            found = p->at[i].symbols[0];
        }
    return found;
}

/* For a polynomial that would overflow if the lanes were put into it: they go into the counters. */
static ao_operand lower_by_counters(struct ao_lowering *lowering, ao_poly p, struct ao_type type)
{
    struct ao_lowering plain = *lowering;
    plain.lanes = NULL;
    struct ao_lowering shifted = plain;
    for (int d = 0; d < AO_N_COUNTERS; d++)
        if (ao_poly_mentions(p, d))
            shifted.counters[d] =
                (struct ao_counter){ao_lower_poly(&plain, lowering->lanes[d], plain.signed_type),
                                    ao_lower_poly(&plain, lowering->lanes[d], plain.narrow_type)};
    return ao_lower_poly(&shifted, p, type);
}

ao_operand ao_lower_poly(struct ao_lowering *lowering, ao_poly p, struct ao_type type)
{
    if (type.kind > AO_TYPE_POINTER)
        return symbol_operand(lowering, ao_poly_as_symbol(p));
    ao_poly in_lane = lowering->lanes ? ao_poly_compose(p, lowering->lanes, AO_N_COUNTERS) : p;
    if (lowering->lanes && !in_lane)
        return lower_by_counters(lowering, p, type);
    p = in_lane;
    struct ao_type word = type.bits <= 32 ? lowering->narrow_type : lowering->wide_type;
    int base = type.kind == AO_TYPE_POINTER ? added_pointer(lowering->scop, p) : AO_NONE;
    if (base == AO_NONE)
        return ao_build_convert(lowering->builder, type, wrapping_sum(lowering, p, word));
    ao_poly offset = ao_poly_substitute(p, base, ao_number(lowering->scop, 0));
    return combine(lowering, AO_OP_ADD, symbol_operand(lowering, base),
                   wrapping_sum(lowering, offset, word));
}

struct ao_interval ao_symbol_interval(const struct ao_symbol *symbol)
{
    int64_t least = 0, greatest = 0;
    if (symbol->type.kind == AO_TYPE_POINTER && symbol->type.bits == 64)
        return (struct ao_interval){0, LARGEST_POINTER};
    if (symbol->type.kind <= AO_TYPE_POINTER)
        ao_symbol_range(symbol, &least, &greatest);
    return (struct ao_interval){(double)least, (double)greatest};
}

struct bounded {
    ao_operand operand;
    struct ao_interval interval;
};

static double magnitude(struct ao_interval interval)
{
    return interval.greatest > -interval.least ? interval.greatest : -interval.least;
}

static struct bounded combine_exactly(struct ao_lowering *lowering, enum ao_op op, struct bounded a,
                                      struct bounded b)
{
    if (!a.operand)
        return b;
    double product = magnitude(a.interval) * magnitude(b.interval);
    struct ao_interval result = {a.interval.least >= 0 && b.interval.least >= 0 ? 0 : -product,
                                 product};
    if (op == AO_OP_ADD)
        result = (struct ao_interval){a.interval.least + b.interval.least,
                                      a.interval.greatest + b.interval.greatest};
    if (magnitude(result) < SAFE_MAGNITUDE)
        return (struct bounded){ao_build_binary(lowering->builder, op, a.operand, b.operand),
                                result};
    return (struct bounded){ao_build_checked(lowering->builder, op, a.operand, b.operand),
                            {result.least >= 0 ? 0 : -0x1p63, 0x1p63}};
}

static struct bounded exact_constant(struct ao_lowering *lowering, int64_t constant)
{
    return (struct bounded){ao_build_integer(lowering->signed_type, constant),
                            {(double)constant, (double)constant}};
}

static bool is_bounded_parameter(const struct ao_lowering *lowering, const struct ao_term *term)
{
    const struct ao_scop *scop = lowering->scop;
    if (!lowering->has_bounded_parameters || !term->degree)
        return false;
    AO_EACH (parameter, scop->parameters)
        if (ao_term_same_symbols(&parameter, term))
            return term->degree > 1 ||
                   scop->symbols.at[term->symbols[0]].kind != AO_SYMBOL_QUOTIENT;
    return false;
}

static struct ao_product *known_product(struct ao_lowering *lowering, const struct ao_term *term)
{
    for (int i = 0; i < lowering->products.n; i++)
        if (ao_term_same_symbols(&lowering->products.at[i].term, term))
            return &lowering->products.at[i];
    return NULL;
}

/* Using one operand throughout lets GCC see what the checks on it imply for the loops. */
static struct bounded checked_product(struct ao_lowering *lowering, struct ao_term term,
                                      bool cannot_overflow)
{
    const struct ao_product *known = known_product(lowering, &term);
    if (known)
        return (struct bounded){known->operand, known->interval};
    struct bounded product = {0};
    term.coefficient = 1;
    if (cannot_overflow)
        return (struct bounded){ao_lower_poly(lowering, ao_poly_term(&lowering->scop->pool, term),
                                              lowering->signed_type),
                                {0, 0}};
    for (int d = 0; d < term.degree; d++) {
        struct bounded factor = {symbol_in(lowering, term.symbols[d], lowering->signed_type),
                                 lowering->intervals[term.symbols[d]]};
        product = combine_exactly(lowering, AO_OP_MUL, product, factor);
    }
    if (term.degree > 1)
        AO_PUSH(&lowering->scop->pool, lowering->products,
                ((struct ao_product){term, product.operand, product.interval}));
    return product;
}

static void fall_back_unless(struct ao_lowering *lowering, enum ao_compare compare,
                             ao_operand value, double limit)
{
    ao_build_unless(lowering->builder, compare, value,
                    exact_constant(lowering, (int64_t)limit).operand, AO_CHECK_HOLDS,
                    ao_build_fallback(lowering->builder));
}

/* One comparison spares each later sum and multiple of a product its own test for overflow. */
static struct ao_interval cap_product(struct ao_lowering *lowering, struct ao_product *product)
{
    struct ao_interval *interval = &product->interval;
    if (magnitude(*interval) < SAFE_MAGNITUDE)
        return *interval;
    interval->greatest = LARGEST_PRODUCT;
    fall_back_unless(lowering, AO_LE, product->operand, interval->greatest);
    if (interval->least < 0) {
        interval->least = -LARGEST_PRODUCT;
        fall_back_unless(lowering, AO_GE, product->operand, interval->least);
    }
    return *interval;
}

/* The symbols of `term` multiplied, without its coefficient. */
static struct bounded exact_product(struct ao_lowering *lowering, struct ao_term term,
                                    bool is_result)
{
    double magnitudes = 1;
    for (int d = 0; d < term.degree; d++)
        magnitudes *= magnitude(lowering->intervals[term.symbols[d]]);
    bool is_bounded =
        magnitudes > (double)AO_LARGEST_PARAMETER && is_bounded_parameter(lowering, &term);
    struct bounded product = checked_product(lowering, term, is_bounded);
    if (is_bounded)
        product.interval =
            (struct ao_interval){-(double)AO_LARGEST_PARAMETER, (double)AO_LARGEST_PARAMETER};
    else if (!is_result && known_product(lowering, &term))
        product.interval = cap_product(lowering, known_product(lowering, &term));
    return product;
}

ao_operand ao_lower_exact(struct ao_lowering *lowering, ao_poly p)
{
    struct bounded sum = {0};
    ao_lower_symbols(lowering, p);
    for (int i = 0; i < p->n; i++) {
        struct bounded product =
            exact_product(lowering, p->at[i], p->n == 1 && p->at[i].coefficient == 1);
        if (p->at[i].coefficient != 1 || !product.operand)
            product = combine_exactly(lowering, AO_OP_MUL, product,
                                      exact_constant(lowering, p->at[i].coefficient));
        sum = combine_exactly(lowering, AO_OP_ADD, sum, product);
    }
    return p->n ? sum.operand : exact_constant(lowering, 0).operand;
}

static ao_operand compute_choice(struct ao_lowering *lowering, const struct ao_symbol *symbol)
{
    ao_operand any = NULL;
    for (int i = 2; i < symbol->args.n; i++)
        any = combine(lowering, AO_OP_OR, any, ao_lower_exact(lowering, symbol->args.at[i]));
    ao_operand if_zero = ao_lower_exact(lowering, symbol->args.at[0]);
    return ao_build_select(lowering->builder, any, ao_lower_exact(lowering, symbol->args.at[1]),
                           if_zero);
}

static ao_operand compute_ratio(struct ao_lowering *lowering, const struct ao_symbol *symbol)
{
    ao_operand divisor = combine(lowering, AO_OP_MAX, ao_lower_exact(lowering, symbol->args.at[1]),
                                 ao_build_integer(lowering->signed_type, 1));
    return combine(lowering, AO_OP_DIV, ao_lower_exact(lowering, symbol->args.at[0]), divisor);
}

static ao_operand compute_hoisted(struct ao_lowering *lowering, const struct ao_symbol *symbol)
{
    const struct ao_function *fn = lowering->scop->fn;
    int def = fn->values[symbol->value].def;
    const struct ao_insn *insn = &fn->insns[def];
    if (symbol->kind == AO_SYMBOL_FIELD) {
        ao_lower_symbols(lowering, symbol->address);
        const struct ao_memref *ref = fn->insns[symbol->loads.at[0]].read;
        struct ao_memory field = {ao_lower_poly(lowering, symbol->address, ao_build_pointer_type()),
                                  symbol->type, .like = ref};
        return ao_build_load(lowering->builder, &field);
    }
    ao_operand *args = AO_NEW(&lowering->scop->pool, ao_operand, insn->n_args);
    AO_EACH (arg, symbol->args) {
        ao_lower_symbols(lowering, arg);
        args[arg_at] = ao_lower_poly(lowering, arg, fn->values[insn->args[arg_at]].type);
    }
    return ao_build_like(lowering->builder, def, args);
}

void ao_lower_symbols(struct ao_lowering *lowering, ao_poly p)
{
    for (int i = 0; p && i < p->n; i++)
        for (int d = 0; d < p->at[i].degree; d++) {
            int index = p->at[i].symbols[d];
            const struct ao_symbol *symbol = &lowering->scop->symbols.at[index];
            if (lowering->symbols[index])
                continue;
            if (symbol->kind == AO_SYMBOL_QUOTIENT)
                lowering->symbols[index] = ao_build_floor_div(
                    lowering->builder, ao_lower_exact(lowering, symbol->args.at[0]),
                    symbol->divisor);
            else if (symbol->kind == AO_SYMBOL_RATIO)
                lowering->symbols[index] = compute_ratio(lowering, symbol);
            else if (symbol->kind == AO_SYMBOL_CHOICE)
                lowering->symbols[index] = compute_choice(lowering, symbol);
            else if (symbol->kind & (AO_SYMBOL_FIELD | AO_SYMBOL_HOISTED))
                lowering->symbols[index] = compute_hoisted(lowering, symbol);
            else if (symbol->kind == AO_SYMBOL_ROW)
                ao_lower_symbols(lowering, symbol->args.at[0]);
        }
}

ao_operand ao_lower_input(struct ao_lowering *lowering, struct ao_input input)
{
    switch (input.kind) {
    case AO_OPERAND_VARIABLE:
        return ao_lower_variable(lowering, input.index);
    case AO_OPERAND_OUTSIDE:
        return outside_value(lowering, input.index);
    case AO_OPERAND_POLY:
        return ao_lower_poly(lowering, input.poly, input.type);
    default:
        return ao_build_integer(input.type, 0);
    }
}
