/* Turns SSA values into polynomials over loop counters and symbols.

   Arithmetic is right modulo 2^bits whatever wraps. Only widening, comparing and dividing look at
   a value as a number, and these need a range unless the language forbids the overflow. */
#include "extract/trace.h"

#include <stdlib.h>

enum {
    MOST_RECURSION = 400,
    MOST_OUTSIDE_STEPS = 10,
    LARGEST_FACTOR = 1 << 24 /* a larger one belongs to a hash, not to an index */
};

static const struct ao_meaning no_meaning;

struct ao_need *ao_need(struct ao_scop *scop, struct ao_need need)
{
    struct ao_need *copy = AO_NEW(&scop->pool, struct ao_need, 1);
    *copy = need;
    return copy;
}

struct ao_need *ao_both(struct ao_scop *scop, struct ao_need *first, struct ao_need *second)
{
    if (!first || !second || first == second)
        return first ? first : second;
    return ao_need(scop, (struct ao_need){.kind = AO_NEED_BOTH, .first = first, .second = second});
}

struct ao_traced_value *ao_names_of(struct ao_scop *scop, int value)
{
    struct ao_traced_value *traced = &scop->survey->values[value];
    if (traced->names_stamp != scop->survey->stamp) {
        traced->names_stamp = scop->survey->stamp;
        traced->web = traced->symbol = traced->variable = traced->incoming = AO_NONE;
    }
    return traced;
}

bool ao_defined_on_path(const struct ao_scop *scop, int value)
{
    const struct ao_value *v = &scop->fn->values[value];
    return v->kind == AO_VALUE_RESULT && ao_insn_on_path(scop, v->def);
}

static bool is_word(struct ao_type type)
{
    return type.kind == AO_TYPE_INTEGER || type.kind == AO_TYPE_POINTER;
}

static struct ao_meaning symbol_meaning(struct ao_scop *scop, int symbol)
{
    struct ao_type type = scop->symbols.at[symbol].type;
    return (struct ao_meaning){ao_symbol_poly(scop, symbol), type.bits < 64 || !type.is_unsigned,
                               NULL};
}

static struct ao_symbol symbol_for(const struct ao_scop *scop, enum ao_symbol_kind kind, int value)
{
    return (struct ao_symbol){
        .kind = kind, .value = value, .type = scop->fn->values[value].type, .position = -1};
}

struct ao_meaning ao_opaque_meaning(struct ao_scop *scop, int value)
{
    struct ao_traced_value *names = ao_names_of(scop, value);
    if (names->symbol == AO_NONE) {
        enum ao_symbol_kind kind = AO_SYMBOL_OUTSIDE;
        if (ao_defined_on_path(scop, value))
            kind = scop->survey->roles[scop->fn->values[value].def] == AO_ROLE_ALLOCATION
                       ? AO_SYMBOL_ALLOCATION
                       : AO_SYMBOL_DATA;
        names->symbol = ao_add_symbol(scop, symbol_for(scop, kind, value));
    }
    return symbol_meaning(scop, names->symbol);
}

struct ao_meaning ao_make_exact(struct ao_scop *scop, struct ao_meaning meaning,
                                struct ao_type type, int block)
{
    if (!meaning.poly || meaning.is_exact)
        return meaning;
    struct ao_need range = {.kind = AO_NEED_RANGE,
                            .first = meaning.need,
                            .poly = meaning.poly,
                            .block = block,
                            .is_lax = type.bits == 64};
    ao_symbol_range(&(struct ao_symbol){.type = type}, &range.least, &range.greatest);
    if (type.is_unsigned)
        range.least = 0;
    if (ao_poly_is_constant(meaning.poly)) {
        int64_t constant = ao_poly_constant_term(meaning.poly);
        if (type.bits < 64)
            constant =
                (int64_t)(((uint64_t)constant - range.least) % (1ULL << type.bits)) + range.least;
        return (struct ao_meaning){constant < range.least ? NULL : ao_number(scop, constant), true,
                                   meaning.need};
    }
    /* An invariant is cut down to a few bits on purpose. */
    if (ao_kinds(scop, meaning.poly) & (AO_SYMBOL_DATA | AO_SYMBOL_ALLOCATION) ||
        (type.bits < 32 && ao_is_invariant(scop, meaning.poly)))
        return no_meaning;
    return (struct ao_meaning){meaning.poly, true, ao_need(scop, range)};
}

struct ao_meaning ao_evaluate_exact(struct ao_scop *scop, int value, int block)
{
    struct ao_type type = scop->fn->values[value].type;
    if (!is_word(type))
        return no_meaning;
    struct ao_meaning exact = ao_make_exact(scop, ao_evaluate(scop, value, block), type, block);
    if (exact.poly || ao_defined_on_path(scop, value))
        return exact;
    return ao_make_exact(scop, ao_opaque_meaning(scop, value), type, block);
}

/* `value` as it counts in an address. */
static struct ao_meaning evaluate_offset(struct ao_scop *scop, int value, int block)
{
    if (scop->fn->values[value].type.bits >= scop->fn->pointer_bits)
        return ao_evaluate(scop, value, block);
    struct ao_meaning exact = ao_evaluate_exact(scop, value, block);
    if (exact.poly)
        return exact;
    /* The value must be computed as it was, so it cannot have another meaning. */
    if (ao_defined_on_path(scop, value))
        ao_hint_data(scop, value);
    return ao_opaque_meaning(scop, value);
}

struct ao_meaning ao_evaluate_address(struct ao_scop *scop, const struct ao_memref *ref, int block)
{
    struct ao_meaning address = ao_evaluate(scop, ref->base, block);
    address.poly = ao_poly_offset(address.poly, ref->offset);
    address.is_exact = false;
    for (int t = 0; t < ref->n_terms; t++) {
        const struct ao_memref_term *term = &ref->terms[t];
        struct ao_meaning index = evaluate_offset(scop, term->index, block);
        if (term->factor != AO_NONE) {
            struct ao_meaning factor = evaluate_offset(scop, term->factor, block);
            index.poly = ao_poly_mul(index.poly, factor.poly);
            index.need = ao_both(scop, index.need, factor.need);
        }
        address.poly = ao_poly_add(address.poly, ao_poly_scale(index.poly, term->scale));
        address.need = ao_both(scop, address.need, index.need);
    }
    return address;
}

static struct ao_meaning convert(struct ao_scop *scop, const struct ao_insn *insn)
{
    struct ao_type from = scop->fn->values[insn->args[0]].type;
    struct ao_type to = scop->fn->values[insn->result].type;
    if (!is_word(from))
        return no_meaning;
    if (to.bits > from.bits) {
        struct ao_meaning wide = ao_evaluate_exact(scop, insn->args[0], insn->block);
        wide.is_exact = from.is_unsigned || !to.is_unsigned;
        return wide;
    }
    struct ao_meaning meaning = ao_evaluate(scop, insn->args[0], insn->block);
    meaning.is_exact &= to.bits == from.bits && to.is_unsigned == from.is_unsigned;
    return to.bits < from.bits && to.bits < 32 && ao_is_invariant(scop, meaning.poly) ? no_meaning
                                                                                      : meaning;
}

static bool is_modest(ao_poly p)
{
    for (int i = 0; p && i < p->n && p->at[i].degree; i++)
        if (llabs(p->at[i].coefficient) > LARGEST_FACTOR)
            return false;
    return p != NULL;
}

static struct ao_meaning arithmetic(struct ao_scop *scop, const struct ao_insn *insn)
{
    struct ao_type type = scop->fn->values[insn->result].type;
    struct ao_meaning a = ao_evaluate(scop, insn->args[0], insn->block), b = {.is_exact = true};
    if (insn->n_args > 1)
        b = ao_evaluate(scop, insn->args[1], insn->block);
    bool is_exact = a.is_exact && b.is_exact && !type.wraps && !type.is_unsigned &&
                    scop->fn->values[insn->args[0]].type.kind == AO_TYPE_INTEGER;
    ao_poly result = NULL;
    int64_t shift = ao_poly_constant_term(b.poly);
    if (insn->op == AO_OP_ADD)
        result = ao_poly_add(a.poly, b.poly);
    else if (insn->op == AO_OP_SUB)
        result = ao_poly_sub(a.poly, b.poly);
    else if (insn->op == AO_OP_MUL)
        result = ao_poly_mul(a.poly, b.poly);
    else if (insn->op == AO_OP_NEG || insn->op == AO_OP_NOT)
        result = ao_poly_offset(ao_poly_scale(a.poly, -1), insn->op == AO_OP_NOT ? -1 : 0);
    else if (ao_poly_is_constant(b.poly) && shift >= 0 && shift < 32)
        result = ao_poly_scale(a.poly, (int64_t)1 << shift);
    if (ao_is_window_length(scop, insn, result))
        return no_meaning;
    return (struct ao_meaning){is_modest(result) ? result : NULL, is_exact && insn->op != AO_OP_SHL,
                               ao_both(scop, a.need, b.need)};
}

struct ao_meaning ao_exact_quotient(struct ao_scop *scop, struct ao_meaning dividend,
                                    int64_t divisor)
{
    struct ao_meaning quotient = {ao_floor_quotient(scop, dividend.poly, divisor), true,
                                  dividend.need};
    ao_poly rest = ao_poly_sub(dividend.poly, ao_poly_scale(quotient.poly, divisor));
    if (rest && rest->n)
        quotient.need = ao_need(
            scop, (struct ao_need){.kind = AO_NEED_ZERO, .first = dividend.need, .poly = rest});
    return quotient;
}

static struct ao_meaning divide(struct ao_scop *scop, const struct ao_insn *insn)
{
    const struct ao_value *right = &scop->fn->values[insn->args[1]];
    int64_t divisor = right->constant;
    if (right->kind != AO_VALUE_INTEGER || divisor <= 0 ||
        divisor > (insn->op == AO_OP_SHR ? 20 : LARGEST_FACTOR))
        return no_meaning;
    if (insn->op == AO_OP_SHR)
        divisor = (int64_t)1 << divisor;
    struct ao_meaning meaning = ao_evaluate_exact(scop, insn->args[0], insn->block);
    ao_poly exact = ao_poly_exact_quotient(meaning.poly, ao_number(scop, divisor));
    if (exact || insn->op != AO_OP_EXACT_DIV)
        return (struct ao_meaning){exact, true, meaning.need};
    return ao_exact_quotient(scop, meaning, divisor);
}

/* A size is clamped to 0 or 1, and a last index to -1, only in case the array is empty. */
static struct ao_meaning unclamp(struct ao_scop *scop, const struct ao_insn *insn)
{
    const struct ao_value *floor = &scop->fn->values[insn->args[1]];
    if (floor->kind != AO_VALUE_INTEGER || floor->constant < -1 || floor->constant > 1)
        return no_meaning;
    struct ao_meaning size = ao_evaluate_exact(scop, insn->args[0], insn->block);
    if (!ao_is_invariant(scop, size.poly) || size.poly->n == 0 || size.poly->n > 3 ||
        ao_poly_trend(size.poly) < 0)
        return no_meaning;
    size.need = ao_need(scop, (struct ao_need){.kind = AO_NEED_RANGE,
                                               .first = size.need,
                                               .poly = size.poly,
                                               .least = floor->constant,
                                               .greatest = INT64_MAX,
                                               .block = insn->block});
    return size;
}

static struct ao_meaning evaluate_operation(struct ao_scop *scop, const struct ao_insn *insn)
{
    if (!is_word(scop->fn->values[insn->result].type) ||
        scop->fn->values[insn->result].type.bits < 8)
        return no_meaning;
    switch (insn->op) {
    case AO_OP_CONVERT:
        return convert(scop, insn);
    case AO_OP_ADD:
    case AO_OP_SUB:
    case AO_OP_MUL:
    case AO_OP_NEG:
    case AO_OP_NOT:
    case AO_OP_SHL:
        return arithmetic(scop, insn);
    case AO_OP_DIV:
    case AO_OP_EXACT_DIV:
    case AO_OP_SHR:
        return divide(scop, insn);
    case AO_OP_CALL:
        return scop->survey->roles[insn - scop->fn->insns] == AO_ROLE_BLOCK_CALL
                   ? ao_evaluate(scop, insn->args[0], insn->block)
                   : no_meaning;
    case AO_OP_MAX:
        return unclamp(scop, insn);
    case AO_OP_ADDRESS:
        return insn->read->is_irregular ? no_meaning
                                        : ao_evaluate_address(scop, insn->read, insn->block);
    default:
        return no_meaning;
    }
}

static bool same_hoisted(const struct ao_symbol *a, const struct ao_symbol *b)
{
    if (a->kind != b->kind || a->type.kind != b->type.kind || a->type.bits != b->type.bits ||
        a->type.is_unsigned != b->type.is_unsigned)
        return false;
    if (a->value == b->value)
        return ao_poly_equal(a->address, b->address) ||
               (!a->address && ao_polys_equal(a->args, b->args));
    return a->type.kind != AO_TYPE_OTHER && ao_poly_equal(a->address, b->address);
}

/* An invariant of the region that is no polynomial becomes a symbol that the guard computes. */
static struct ao_meaning hoist(struct ao_scop *scop, int value)
{
    int def = scop->fn->values[value].def;
    const struct ao_insn *insn = &scop->fn->insns[def];
    bool is_load = insn->op == AO_OP_LOAD;
    if (!is_load && (insn->op == AO_OP_ADDRESS || insn->op > AO_OP_PURE))
        return no_meaning;
    struct ao_symbol symbol =
        symbol_for(scop, is_load ? AO_SYMBOL_FIELD : AO_SYMBOL_HOISTED, value);
    struct ao_need need = {.kind = AO_NEED_HOIST, .insn = def, .block = insn->block};
    for (int i = 0; i < (is_load ? 1 : insn->n_args); i++) {
        struct ao_meaning arg = is_load ? ao_evaluate_address(scop, insn->read, insn->block)
                                        : ao_evaluate(scop, insn->args[i], insn->block);
        if (!ao_is_invariant(scop, arg.poly))
            return no_meaning;
        need.first = ao_both(scop, need.first, arg.need);
        if (is_load)
            symbol.address = arg.poly;
        else
            AO_PUSH(&scop->pool, symbol.args, arg.poly);
    }
    ao_charge(scop->symbols.n);
    need.symbol = scop->symbols.n - 1;
    while (need.symbol >= 0 && !same_hoisted(&scop->symbols.at[need.symbol], &symbol))
        need.symbol--;
    if (need.symbol < 0)
        need.symbol = ao_add_symbol(scop, symbol);
    struct ao_meaning meaning = symbol_meaning(scop, need.symbol);
    meaning.need = ao_need(scop, need);
    return meaning;
}

static struct ao_meaning evaluate_inside(struct ao_scop *scop, int value)
{
    const struct ao_insn *insn = &scop->fn->insns[scop->fn->values[value].def];
    if (scop->survey->values[value].hint_stamp == scop->survey->hint_stamp)
        return no_meaning;
    if (insn->op == AO_OP_PHI)
        return is_word(scop->fn->values[value].type) ? ao_evaluate_phi(scop, insn) : no_meaning;
    struct ao_meaning meaning = insn->op == AO_OP_LOAD
                                    ? ao_stored_meaning(scop, scop->fn->values[value].def)
                                    : evaluate_operation(scop, insn);
    return meaning.poly ? meaning : hoist(scop, value);
}

static bool is_loaded_for_one_use(const struct ao_function *fn, int value)
{
    const struct ao_value *v = &fn->values[value];
    return v->kind == AO_VALUE_RESULT && fn->insns[v->def].op == AO_OP_LOAD && v->n_uses == 1;
}

/* As a descriptor's `upper - lower`. If nothing else mentions the bounds, one symbol does for both,
   and a product of such extents stays short. */
static bool is_extent(const struct ao_function *fn, const struct ao_insn *insn)
{
    return insn->op == AO_OP_SUB && fn->values[insn->result].type.kind == AO_TYPE_INTEGER &&
           !fn->values[insn->result].type.is_unsigned &&
           fn->values[insn->args[0]].type.kind == AO_TYPE_INTEGER &&
           is_loaded_for_one_use(fn, insn->args[0]) && is_loaded_for_one_use(fn, insn->args[1]);
}

/* Arithmetic before the region relates its sizes to each other. Following it needs no hoisting,
   as every operand is there to be used. */
static struct ao_meaning evaluate_outside(struct ao_scop *scop, int value)
{
    int def = scop->fn->values[value].def;
    const struct ao_insn *insn = &scop->fn->insns[def];
    if (insn->result != value || scop->survey->is_replaced[def] || insn->mark == AO_MARK_CHOICE ||
        !ao_loop_contains(scop->fn, scop->fn->blocks[insn->block].loop,
                          scop->fn->insns[scop->start].block))
        return no_meaning;
    if (is_extent(scop->fn, insn)) {
        struct ao_meaning extent = ao_opaque_meaning(scop, value);
        scop->symbols.at[ao_poly_as_symbol(extent.poly)].is_extent = true;
        return extent;
    }
    if (insn->op != AO_OP_LOAD)
        return evaluate_operation(scop, insn);
    struct ao_meaning loaded = ao_opaque_meaning(scop, value);
    if (!insn->read->is_irregular) {
        ao_poly address = ao_evaluate_address(scop, insn->read, insn->block).poly;
        scop->symbols.at[ao_poly_as_symbol(loaded.poly)].address = address;
    }
    return loaded;
}

static struct ao_meaning evaluate_result(struct ao_scop *scop, int value)
{
    struct ao_trace *trace = scop->trace;
    bool inside = ao_defined_on_path(scop, value);
    /* Each step outside counts for many, which keeps the look back short. */
    int cost = inside ? 1 : MOST_RECURSION / 2 / MOST_OUTSIDE_STEPS;
    if (--trace->fuel < 0)
        ao_fail(scop, AO_REFUSE_REGION_TOO_LARGE, AO_NONE);
    if (trace->fuel < 0 || trace->recursion > MOST_RECURSION / (inside ? 1 : 2))
        return no_meaning;
    trace->recursion += cost;
    struct ao_meaning meaning =
        inside ? evaluate_inside(scop, value) : evaluate_outside(scop, value);
    trace->recursion -= cost;
    return meaning;
}

void ao_remember(struct ao_scop *scop, int value, struct ao_meaning meaning)
{
    scop->survey->values[value].stamp = scop->survey->stamp;
    scop->survey->values[value].meaning = meaning;
    AO_PUSH(&scop->pool, scop->trace->evaluated, value);
}

void ao_forget_since(struct ao_scop *scop, int count)
{
    for (ao_ints *evaluated = &scop->trace->evaluated; evaluated->n > count; evaluated->n--) {
        int entry = evaluated->at[evaluated->n - 1];
        if (entry < 0)
            scop->survey->traced_loops[~entry].stamp = 0;
        else
            scop->survey->values[entry].stamp = 0;
    }
}

static struct ao_meaning meaning_at_definition(struct ao_scop *scop, int value)
{
    const struct ao_value *v = &scop->fn->values[value];
    if (scop->survey->values[value].stamp == scop->survey->stamp)
        return scop->survey->values[value].meaning;
    struct ao_meaning meaning = no_meaning;
    if (v->kind == AO_VALUE_INTEGER)
        meaning = (struct ao_meaning){ao_number(scop, v->constant),
                                      v->constant >= 0 || !v->type.is_unsigned, NULL};
    else if (v->kind == AO_VALUE_ADDRESS)
        meaning.poly = ao_poly_offset(ao_opaque_meaning(scop, v->object).poly, v->constant);
    else if (v->kind == AO_VALUE_RESULT)
        meaning = evaluate_result(scop, value);
    if (!meaning.poly)
        meaning = ao_opaque_meaning(scop, value);
    ao_remember(scop, value, meaning);
    return meaning;
}

struct ao_meaning ao_evaluate(struct ao_scop *scop, int value, int block)
{
    const struct ao_function *fn = scop->fn;
    struct ao_meaning meaning = meaning_at_definition(scop, value);
    if (!ao_defined_on_path(scop, value))
        return meaning;
    /* After a loop, its counter has its last value. */
    int loop = fn->blocks[fn->insns[fn->values[value].def].block].loop;
    for (; !ao_loop_contains(fn, loop, block); loop = fn->loops[loop].parent) {
        int counter = ao_depth_of(scop, fn->loops[loop].header) - 1;
        if (ao_is_collapsed(scop, loop))
            meaning = ao_after_share(scop, meaning);
        if (!ao_poly_mentions(meaning.poly, counter))
            continue;
        struct ao_meaning last = ao_last_iteration(scop, loop);
        meaning.poly = ao_poly_substitute(meaning.poly, counter, last.poly);
        meaning.need = ao_both(scop, meaning.need, last.need);
    }
    return meaning;
}
