/* Groups accesses by base pointer, and bounds the addresses that each array spans. */
#include "extract/trace.h"

/* A bound of `p` that the leaf's conditions make tighter than the loops alone do, or else `p`.
   Under y >= 1, the row y - 1 is no less than (y - 1) - (y - 1). Without this, a stencil would seem
   to overlap the array that lies before its own. */
static ao_poly tighten(struct ao_scop *scop, struct ao_bounds *bounds, const struct ao_node *leaf,
                       ao_polys conditions, ao_poly p, int direction)
{
    AO_EACH (condition, conditions)
        for (int d = 0; d < leaf->depth; d++) {
            ao_poly step = ao_poly_coefficient(p, d), slope = ao_poly_coefficient(condition, d);
            int sign = ao_poly_trend(step);
            if (!sign || !ao_is_invariant(scop, step) ||
                !ao_poly_equal(slope, ao_number(scop, -sign * direction)))
                continue;
            struct ao_bounds unused = {0};
            ao_poly tighter =
                ao_poly_add(p, ao_poly_mul(ao_poly_scale(step, sign * direction), condition));
            ao_poly gain = ao_poly_sub(ao_extreme(scop, &unused, leaf, p, direction),
                                       ao_extreme(scop, &unused, leaf, tighter, direction));
            /* A model's conditions lie within its loops, whatever the shift. */
            if (ao_poly_trend(gain) != direction && !ao_is_in_model(scop, leaf))
                continue;
            ao_add_extreme(scop, &bounds->steps, ao_poly_scale(step, sign), -1);
            p = tighter;
        }
    return p;
}

static void cover_access(struct ao_scop *scop, struct ao_bounds *bounds,
                         const struct ao_access *access)
{
    const struct ao_row_table *table = access->array->table;
    ao_polys conditions = ao_conditions_of(scop, access->leaf);
    ao_poly first = table ? ao_row_offset(table, access->address) : access->address;
    ao_poly last = ao_poly_offset(ao_poly_add(first, access->size), -1);
    ao_poly low = tighten(scop, bounds, access->leaf, conditions, first, -1);
    ao_bounds_cover(scop, bounds, access->leaf, low,
                    tighten(scop, bounds, access->leaf, conditions, last, 1));
}

/* The pointer that `address` is an offset from, else AO_NONE. */
static int base_of(const struct ao_scop *scop, ao_poly address)
{
    int base = AO_NONE;
    for (int i = 0; i < address->n; i++)
        for (int d = 0; d < address->at[i].degree; d++) {
            int index = address->at[i].symbols[d];
            const struct ao_symbol *symbol = &scop->symbols.at[index];
            bool is_added = address->at[i].degree == 1 && address->at[i].coefficient == 1;
            if (symbol->type.kind != AO_TYPE_POINTER)
                continue;
            bool is_special = symbol->kind & (AO_SYMBOL_DATA | AO_SYMBOL_ALLOCATION);
            if (symbol->kind == AO_SYMBOL_DATA || (is_special && (!is_added || base != AO_NONE)) ||
                (base != AO_NONE && scop->symbols.at[base].kind == AO_SYMBOL_ALLOCATION))
                return AO_NONE;
            base = is_added ? index : base;
        }
    return base;
}

static struct ao_array *array_at(struct ao_scop *scop, int base)
{
    AO_EACH (array, scop->arrays)
        if (array->base == base)
            return array;
    struct ao_array *array = AO_NEW(&scop->pool, struct ao_array, 1);
    array->index = array->alias_class = scop->arrays.n;
    array->base = base;
    AO_EACH (buffer, scop->buffers)
        if (buffer->symbol == base)
            array->buffer = buffer;
    AO_EACH (table, scop->row_tables)
        if (table->base == base)
            array->table = table;
    AO_PUSH(&scop->pool, scop->arrays, array);
    return array;
}

/* The greatest number that divides `granule` and each variable offset of `access`. */
static int64_t common_granule(const struct ao_access *access, int64_t granule)
{
    AO_EACH (term, *access->address)
        if (term.degree > 1 || (term.degree && term.symbols[0] != access->array->base))
            granule = ao_gcd(granule, term.coefficient);
    return granule;
}

/* As two fields in an array of structs. */
static bool never_meet(const struct ao_access *a, const struct ao_access *b)
{
    int64_t granule = common_granule(a, common_granule(b, 0)), gap;
    if (!ao_poly_is_constant(a->size) || !ao_poly_is_constant(b->size) ||
        __builtin_sub_overflow(ao_poly_constant_term(b->address), ao_poly_constant_term(a->address),
                               &gap))
        return false;
    int64_t after = granule ? gap % granule + (gap % granule < 0 ? granule : 0) : gap;
    bool is_after = after >= ao_poly_constant_term(a->size);
    bool is_before = after - granule <= -ao_poly_constant_term(b->size);
    return granule ? is_after && is_before : is_after || is_before;
}

/* Memory takes the type of the last store. GCC minds that only as the source has the accesses, so
   in another order they must not be told apart by type. */
static bool is_retyped(struct ao_scop *scop, const struct ao_array *array)
{
    ao_accesses accesses = ao_accesses_in(scop, scop->root, array);
    AO_EACH (a, accesses)
        AO_EACH (b, accesses)
            if (a->is_write && !ao_query_types_alias(a->ref, b->ref) && !never_meet(a, b))
                return true;
    return false;
}

/* A buffer is apart from every other array only while no pointer to it can come back from memory
   or from a variable. Those have no base, and a field is loaded before the buffer exists. */
bool ao_group_arrays(struct ao_scop *scop)
{
    ao_accesses accesses = ao_accesses_in(scop, scop->root, NULL);
    if (accesses.n > AO_MAX_ACCESSES)
        return ao_fail(scop, AO_REFUSE_REGION_TOO_LARGE,
                       accesses.at[AO_MAX_ACCESSES]->leaf->first_insn);
    AO_EACH (access, accesses) {
        int base = base_of(scop, access->address);
        if (base == AO_NONE)
            return ao_fail(scop, ao_why_no_base(scop, access->address), access->operation->insn);
        struct ao_array *array = access->array = array_at(scop, base);
        if (scop->arrays.n > AO_MAX_ARRAYS)
            return ao_fail(scop, AO_REFUSE_REGION_TOO_LARGE, access->operation->insn);
        array->is_written |= access->is_write;
        array->is_result_of_model |= access->is_write && ao_is_in_model(scop, access->leaf);
        AO_PUSH(&scop->pool, array->refs, access->ref);
        cover_access(scop, &access->bytes, access);
        cover_access(scop, &array->bytes, access);
        access->bytes.is_unknown |= array->table != NULL;
        access->operation->may_use_errno |= scop->sets_errno &&
                                            ao_is_invariant(scop, access->address) &&
                                            ao_query_may_be_errno(access->ref);
    }
    AO_EACH (array, scop->arrays)
        array->is_retyped = array->is_written && is_retyped(scop, array);
    return true;
}
