/* A field is loaded once, in the guard, on the assumption that no store of the region changes it.

   Until that is checked the loaded value may be stale, so the guard must not yet load through it,
   divide by it, or do anything else that can trap and that the original code might have skipped. */
#include "model/assumptions.h"

#include "extract/trace.h"

static bool runs_before(const struct ao_scop *scop, const struct ao_node *leaf, int load)
{
    const struct ao_node *nest = ao_ancestor((struct ao_node *)leaf, 0);
    return (nest->is_loop ? nest->first_insn : leaf->first_insn) < load && load >= scop->start;
}

static struct ao_bounds field_bytes(struct ao_scop *scop, const struct ao_symbol *field)
{
    struct ao_bounds bytes = {0};
    ao_poly address = ao_resolve(scop, field->address);
    int64_t size = scop->fn->insns[field->loads.at[0]].read->size;
    ao_bounds_add(scop, &bytes, address, ao_poly_offset(address, size - 1));
    return bytes;
}

static bool is_below(ao_polys highs, ao_polys lows)
{
    AO_EACH (high, highs)
        AO_EACH (low, lows) {
            ao_poly gap = ao_poly_sub(low, high);
            if (!ao_poly_is_constant(gap) || ao_poly_constant_term(gap) <= 0)
                return false;
        }
    return true;
}

static bool may_change(struct ao_scop *scop, const struct ao_access *store,
                       const struct ao_symbol *field)
{
    if (!store->is_write || store->array->buffer)
        return false;
    struct ao_bounds bytes = field_bytes(scop, field);
    if (!store->bytes.is_unknown && !store->bytes.steps.n &&
        (is_below(bytes.highs, store->bytes.lows) || is_below(store->bytes.highs, bytes.lows)))
        return false;
    AO_EACH (load, field->loads) {
        const struct ao_memref *read = scop->fn->insns[load].read;
        if (runs_before(scop, store->leaf, load) && ao_query_types_alias(store->ref, read) &&
            ao_query_same_object(scop->fn, store->ref, read))
            return true;
    }
    return false;
}

/* A store through the field's own base pointer is aimed at it, or too near to tell. */
static bool is_hopeless(struct ao_scop *scop, const struct ao_access *store,
                        const struct ao_symbol *field)
{
    return store->bytes.is_unknown ||
           ao_poly_mentions(ao_resolve(scop, field->address), store->array->base);
}

static bool may_trap(const struct ao_scop *scop, const struct ao_symbol *symbol)
{
    if (symbol->position < 0)
        return false;
    const struct ao_insn *insn = &scop->fn->insns[scop->fn->values[symbol->value].def];
    return symbol->loads.n || insn->flags & AO_INSN_MAY_TRAP;
}

static bool is_computed_from(struct ao_scop *scop, int symbol, int field)
{
    ao_ints operands = ao_symbols_under(scop, ao_symbol_poly(scop, symbol));
    AO_EACH (operand, operands)
        if (operand == field)
            return true;
    return false;
}

/* Whether the program's first use of `risky` can follow a load of the field that follows the
   store, and depend on that load for its operands or for running at all. */
static bool may_see_stale(struct ao_scop *scop, const struct ao_access *store, int field, int risky)
{
    const struct ao_insn *insns = scop->fn->insns;
    struct ao_symbol symbol = scop->symbols.at[risky];
    AO_EACH (load, scop->symbols.at[field].loads) {
        bool is_between = symbol.comes_late
                              ? runs_before(scop, store->leaf, symbol.position)
                              : store->leaf->first_insn < load && load < symbol.position;
        if (is_between && (insns[load].block != insns[symbol.position].block ||
                           is_computed_from(scop, risky, field)))
            return true;
    }
    return false;
}

/* Whether the guard can compare the store with the field before it does anything that could trap
   on a stale value, such as a load or a division. */
static bool is_checkable_in_time(struct ao_scop *scop, const struct ao_access *store, int field)
{
    struct ao_check check = {.spans = {store->bytes}};
    int ready = ao_check_position(scop, &check);
    int position = ao_position(scop, ao_symbol_poly(scop, field));
    AO_EACH (other, scop->symbols)
        if (may_trap(scop, &other) && position < other.position && other.position <= ready &&
            may_see_stale(scop, store, field, other_at))
            return false;
    return true;
}

static bool may_be_errno(const struct ao_scop *scop, const struct ao_symbol *field)
{
    return scop->sets_errno && ao_query_may_be_errno(scop->fn->insns[field->loads.at[0]].read);
}

bool ao_screen_fields(struct ao_scop *scop)
{
    ao_accesses accesses = ao_accesses_in(scop, scop->root, NULL);
    AO_EACH (field, scop->symbols) {
        if (field.kind != AO_SYMBOL_FIELD || !field.loads.n)
            continue;
        /* The loads before the first such store can stay. */
        AO_EACH (store, accesses)
            if (may_be_errno(scop, &field) ||
                (may_change(scop, store, &field) && (is_hopeless(scop, store, &field) ||
                                                     !is_checkable_in_time(scop, store, field_at))))
                AO_EACH (load, field.loads)
                    if (may_be_errno(scop, &field) || runs_before(scop, store->leaf, load))
                        ao_hint_data(scop, scop->fn->insns[load].result);
    }
    return !scop->trace->wants_retry;
}

static bool same_struct(const struct ao_bounds *a, const struct ao_bounds *b)
{
    ao_poly distance = ao_poly_sub(a->lows.at[0], b->lows.at[0]);
    int64_t bytes = ao_poly_constant_term(distance);
    return ao_poly_is_constant(distance) && -4096 < bytes && bytes < 4096;
}

/* One check serves all fields of a struct. */
static void check_no_alias(struct ao_scop *scop, struct ao_bounds field, struct ao_bounds stored)
{
    for (int i = 0; i < scop->checks.n; i++) {
        struct ao_check *check = &scop->checks.at[i];
        if (check->kind == AO_CHECK_NO_ALIAS && same_struct(&check->spans[0], &field) &&
            ao_polys_equal(check->spans[1].lows, stored.lows) &&
            ao_polys_equal(check->spans[1].highs, stored.highs)) {
            ao_bounds_add(scop, &check->spans[0], field.lows.at[0], field.highs.at[0]);
            return;
        }
    }
    struct ao_check *check = ao_add_check(scop, AO_CHECK_NO_ALIAS, AO_BECAUSE_LAYOUT, NULL);
    check->spans[0] = field;
    check->spans[1] = stored;
}

bool ao_check_fields(struct ao_scop *scop)
{
    AO_EACH (symbol, scop->symbols)
        if (symbol.comes_late && !ao_screen_fields(scop))
            return false;
    ao_accesses accesses = ao_accesses_in(scop, scop->root, NULL);
    AO_EACH (field, scop->symbols) {
        if (field.kind != AO_SYMBOL_FIELD || !field.loads.n)
            continue;
        AO_EACH (store, accesses) {
            if (!may_change(scop, store, &field))
                continue;
            if (!ao_assume_bounds_hold(scop, &store->bytes, AO_BECAUSE_LAYOUT))
                return ao_fail(scop, AO_REFUSE_MAY_OVERLAP, store->leaf->first_insn);
            check_no_alias(scop, field_bytes(scop, &field), store->bytes);
        }
    }
    return true;
}
