/* The symbols that polynomials are written in. */
#include "model/scop.h"

#include <stdlib.h>

enum {
    LARGEST_AFFINE_COEFFICIENT = 1 << 21
};

bool ao_fail(struct ao_scop *scop, enum ao_refusal refusal, int insn)
{
    if (!scop->failure) {
        scop->failure = refusal;
        scop->failed_insn = insn;
    }
    return false;
}

int ao_add_symbol(struct ao_scop *scop, struct ao_symbol symbol)
{
    if (scop->symbols.n == UINT16_MAX) {
        ao_fail(scop, AO_REFUSE_REGION_TOO_LARGE, AO_NONE);
        return 0;
    }
    AO_PUSH(&scop->pool, scop->symbols, symbol);
    return scop->symbols.n - 1;
}

ao_poly ao_number(struct ao_scop *scop, int64_t constant)
{
    return ao_poly_constant(&scop->pool, constant);
}

ao_poly ao_symbol_poly(struct ao_scop *scop, int symbol)
{
    return ao_poly_symbol(&scop->pool, symbol);
}

unsigned ao_kinds(const struct ao_scop *scop, ao_poly p)
{
    unsigned kinds = p ? 0 : ~0U;
    for (int i = 0; p && i < p->n; i++)
        for (int d = 0; d < p->at[i].degree; d++) {
            const struct ao_symbol *symbol = &scop->symbols.at[p->at[i].symbols[d]];
            kinds |= symbol->kind;
            if (symbol->type.kind != AO_TYPE_INTEGER)
                kinds |= AO_SYMBOL_NOT_INTEGER;
        }
    return kinds;
}

bool ao_is_invariant(const struct ao_scop *scop, ao_poly p)
{
    return !(ao_kinds(scop, p) & (AO_SYMBOL_VARYING | AO_SYMBOL_ALLOCATION | AO_SYMBOL_ROW));
}

bool ao_guard_is_steady(const struct ao_scop *scop, int loop)
{
    const struct ao_function *fn = scop->fn;
    AO_EACH (symbol, scop->symbols) {
        if (symbol.kind & (AO_SYMBOL_ALLOCATION | AO_SYMBOL_ROW) ||
            (symbol.kind == AO_SYMBOL_FIELD && symbol.is_used))
            return false;
        if (symbol.kind == AO_SYMBOL_OUTSIDE && fn->values[symbol.value].kind == AO_VALUE_RESULT &&
            ao_loop_contains(fn, loop, fn->insns[fn->values[symbol.value].def].block))
            return false;
    }
    return !scop->buffers.n;
}

bool ao_is_affine(const struct ao_scop *scop, ao_poly p)
{
    if (ao_kinds(scop, p) &
        (AO_SYMBOL_DATA | AO_SYMBOL_UNSOLVED | AO_SYMBOL_ROW | AO_SYMBOL_NOT_INTEGER))
        return false;
    for (int i = 0; i < p->n && p->at[i].degree; i++) {
        const struct ao_term *term = &p->at[i];
        if (llabs(term->coefficient) > LARGEST_AFFINE_COEFFICIENT ||
            (term->degree > 1 && term->symbols[term->degree - 1] < AO_N_COUNTERS))
            return false;
    }
    return true;
}

static void add_operands(struct ao_scop *scop, ao_poly p, ao_ints *found)
{
    for (int i = 0; p && i < p->n; i++)
        for (int d = 0; d < p->at[i].degree; d++) {
            struct ao_symbol *symbol = &scop->symbols.at[p->at[i].symbols[d]];
            if (symbol->visit != scop->symbol_visit)
                AO_PUSH(&scop->pool, *found, p->at[i].symbols[d]);
            symbol->visit = scop->symbol_visit;
        }
}

ao_ints ao_symbols_under(struct ao_scop *scop, ao_poly p)
{
    ao_ints found = {0};
    scop->symbol_visit++;
    add_operands(scop, p, &found);
    AO_EACH (index, found) {
        const struct ao_symbol *symbol = &scop->symbols.at[index];
        if (symbol->kind == AO_SYMBOL_FIELD)
            add_operands(scop, symbol->address, &found);
        AO_EACH (arg, symbol->args)
            add_operands(scop, arg, &found);
    }
    return found;
}

int ao_position(struct ao_scop *scop, ao_poly p)
{
    int latest = -1;
    ao_ints symbols = ao_symbols_under(scop, p);
    AO_EACH (index, symbols)
        if (scop->symbols.at[index].position > latest)
            latest = scop->symbols.at[index].position;
    return latest;
}

bool ao_is_loaded(struct ao_scop *scop, ao_poly p)
{
    ao_ints symbols = ao_symbols_under(scop, p);
    AO_EACH (index, symbols)
        if (scop->symbols.at[index].address || scop->symbols.at[index].is_extent)
            return true;
    return false;
}

ao_poly ao_floor_quotient(struct ao_scop *scop, ao_poly dividend, int64_t divisor)
{
    if (!dividend)
        return NULL;
    /* Whole multiples come out, so that n / 2 and (n + 2) / 2 share a symbol. */
    int64_t constant = ao_poly_constant_term(dividend);
    int64_t whole = constant / divisor - (constant % divisor < 0);
    ao_poly variable = ao_poly_offset(dividend, -constant);
    ao_poly exact = ao_poly_exact_quotient(variable, ao_number(scop, divisor));
    /* The distance between two pointers gets a symbol, which isl can take. */
    if (exact && !(ao_kinds(scop, exact) & AO_SYMBOL_NOT_INTEGER))
        return ao_poly_offset(exact, whole);
    dividend = ao_poly_offset(variable, (constant % divisor + divisor) % divisor);
    if (!ao_is_invariant(scop, dividend))
        return NULL;
    AO_EACH (known, scop->symbols)
        if (known.kind == AO_SYMBOL_QUOTIENT && known.divisor == divisor &&
            ao_poly_equal(known.args.at[0], dividend))
            return ao_poly_offset(ao_symbol_poly(scop, known_at), whole);
    struct ao_symbol quotient = {.kind = AO_SYMBOL_QUOTIENT,
                                 .value = AO_NONE,
                                 .type = scop->symbols.at[0].type,
                                 .position = -1,
                                 .divisor = divisor};
    AO_PUSH(&scop->pool, quotient.args, dividend);
    return ao_poly_offset(ao_symbol_poly(scop, ao_add_symbol(scop, quotient)), whole);
}

ao_poly ao_resolve(struct ao_scop *scop, ao_poly p)
{
    for (int i = 0; p && i < p->n; i++)
        for (int d = 0; d < p->at[i].degree; d++) {
            int symbol = p->at[i].symbols[d];
            ao_poly replacement = scop->symbols.at[symbol].replacement;
            if (replacement)
                return ao_resolve(scop, ao_poly_substitute(p, symbol, replacement));
        }
    return p;
}

ao_poly ao_row_index(const struct ao_row_table *table, ao_poly address)
{
    return ao_poly_coefficient(address, table->pitch);
}

ao_poly ao_row_offset(const struct ao_row_table *table, ao_poly address)
{
    ao_poly zero = ao_poly_constant(table->origin->pool, 0);
    return ao_poly_substitute(ao_poly_substitute(address, table->pitch, zero), table->base, zero);
}

void ao_symbol_range(const struct ao_symbol *symbol, int64_t *least, int64_t *greatest)
{
    int bits = symbol->type.bits;
    bool is_unsigned = symbol->type.is_unsigned && bits < 64;
    *greatest = (int64_t)(UINT64_MAX >> (64 - bits) >> !is_unsigned);
    *least = is_unsigned ? 0 : -*greatest - 1;
}

static const struct ao_memref *loaded_from(const struct ao_scop *scop, const struct ao_term *term)
{
    int value = scop->symbols.at[term->symbols[0]].value;
    const struct ao_value *v = value == AO_NONE ? NULL : &scop->fn->values[value];
    return v && v->kind == AO_VALUE_RESULT && scop->fn->insns[v->def].op == AO_OP_LOAD
               ? scop->fn->insns[v->def].read
               : NULL;
}

/* Each mention of a variable's address is a value of its own. */
static bool are_same_pointer(const struct ao_value *a, const struct ao_value *b)
{
    return a == b || (a->kind == AO_VALUE_ADDRESS && b->kind == AO_VALUE_ADDRESS &&
                      a->object == b->object && a->constant == b->constant);
}

/* Whether the terms are an upper bound less the lower one, which comes before it in a descriptor.
 */
static bool are_bounds(const struct ao_scop *scop, const struct ao_term *upper,
                       const struct ao_term *lower)
{
    const struct ao_memref *first = loaded_from(scop, lower), *second = loaded_from(scop, upper);
    return upper->coefficient == -lower->coefficient && first && second &&
           are_same_pointer(&scop->fn->values[first->base], &scop->fn->values[second->base]) &&
           second->type.bits == scop->fn->pointer_bits &&
           second->offset - first->offset == second->size;
}

ao_poly ao_size_part(struct ao_scop *scop, ao_poly p)
{
    bool has_extent = false;
    int64_t balance = 0; /* what the symbols come to if all sizes and bounds are 1 */
    for (int i = 0; p && scop->target->trusts_dummy_arguments && i < p->n; i++) {
        const struct ao_term *term = &p->at[i];
        if (term->degree != 1 || (term->coefficient != 1 && term->coefficient != -1))
            continue;
        bool is_extent = scop->symbols.at[term->symbols[0]].is_extent;
        balance += is_extent ? 0 : term->coefficient;
        has_extent |= is_extent;
        for (int j = 0; j < p->n; j++)
            has_extent |= p->at[j].degree == 1 && are_bounds(scop, term, &p->at[j]);
    }
    ao_poly part = ao_poly_offset(p, -ao_poly_constant_term(p));
    return has_extent ? ao_poly_offset(part, -balance) : part;
}
