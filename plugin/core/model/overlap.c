/* Whether two arrays share memory: GCC may know that they do not, or the guard can compare the
   addresses that they span. Types prove nothing here, as heap storage can change its type. */
#include "model/assumptions.h"

static bool may_be_same_object(struct ao_scop *scop, const struct ao_array *a,
                               const struct ao_array *b)
{
    if (a->buffer || b->buffer)
        return false;
    AO_EACH (first, a->refs)
        AO_EACH (second, b->refs)
            if (ao_query_arrays_may_overlap(scop->fn, first, second))
                return true;
    return false;
}

static unsigned char *entry(struct ao_scop *scop, const struct ao_array *a,
                            const struct ao_array *b)
{
    return a->index < b->index ? &scop->overlap[a->index][b->index]
                               : &scop->overlap[b->index][a->index];
}

enum ao_overlap ao_arrays_overlap(struct ao_scop *scop, const struct ao_array *a,
                                  const struct ao_array *b)
{
    if (a->is_scratch || b->is_scratch)
        return AO_OVERLAP_NEVER;
    unsigned char *known = entry(scop, a, b);
    if (*known == AO_OVERLAP_UNASKED)
        *known = !may_be_same_object(scop, a, b)              ? AO_OVERLAP_NEVER
                 : a->bytes.is_unknown || b->bytes.is_unknown ? AO_OVERLAP_UNKNOWN
                                                              : AO_OVERLAP_CHECKABLE;
    return *known;
}

static bool could_conflict(const struct ao_access *a, const struct ao_access *b)
{
    return a->array != b->array && (a->is_write || b->is_write);
}

bool ao_may_overlap_unchecked(struct ao_scop *scop, ao_accesses first, ao_accesses second)
{
    AO_EACH (a, first)
        AO_EACH (b, second)
            if (could_conflict(a, b) &&
                ao_arrays_overlap(scop, a->array, b->array) == AO_OVERLAP_UNKNOWN)
                return true;
    return false;
}

void ao_require_no_alias(struct ao_scop *scop, ao_accesses first, ao_accesses second)
{
    AO_EACH (a, first)
        AO_EACH (b, second)
            if (could_conflict(a, b) &&
                ao_arrays_overlap(scop, a->array, b->array) == AO_OVERLAP_CHECKABLE)
                scop->no_alias[a->array->index] |= (uint64_t)1 << b->array->index;
}

/* Polynomials are not reduced modulo a narrow pointer's width, so they must fit it. */
static bool fits_address_space(struct ao_scop *scop, const struct ao_array *array)
{
    if (scop->fn->pointer_bits >= 64 || array->bytes.is_unknown)
        return true;
    ao_poly origin = array->buffer ? ao_symbol_poly(scop, array->base) : ao_number(scop, 0);
    ao_poly end = ao_poly_offset(origin, ((int64_t)1 << scop->fn->pointer_bits) - 1);
    bool fits = ao_assume_bounds_hold(scop, &array->bytes, AO_BECAUSE_RANGE);
    AO_EACH (low, array->bytes.lows)
        fits = fits && (array->buffer ||
                        ao_assume_nonnegative(scop, ao_poly_sub(low, origin), AO_BECAUSE_RANGE));
    AO_EACH (high, array->bytes.highs)
        fits = fits && ao_assume_nonnegative(scop, ao_poly_sub(end, high), AO_BECAUSE_RANGE);
    return fits;
}

/* Has the guard compare `a` with `bytes`, which lie in each row of `table` if that is set. */
static bool check_no_alias(struct ao_scop *scop, const struct ao_array *a,
                           const struct ao_row_table *table, struct ao_bounds bytes)
{
    if (!ao_assume_bounds_hold(scop, &a->bytes, AO_BECAUSE_RANGE) ||
        !ao_assume_bounds_hold(scop, &bytes, AO_BECAUSE_RANGE))
        return false;
    bool has_rows = a->table || table;
    int side = has_rows && !a->table;
    struct ao_check *check = ao_add_check(
        scop, has_rows ? AO_CHECK_ROWS_NO_ALIAS : AO_CHECK_NO_ALIAS, AO_BECAUSE_RANGE, NULL);
    check->spans[side] = a->bytes;
    check->spans[!side] = bytes;
    check->tables[side] = a->table;
    check->tables[!side] = table;
    return true;
}

static ao_poly entry_address(const struct ao_row_table *table, ao_poly index)
{
    return ao_poly_add(table->origin, ao_poly_scale(index, table->entry_bytes));
}

static struct ao_bounds entries_of(struct ao_scop *scop, const struct ao_row_table *table)
{
    struct ao_bounds bytes = {0};
    AO_EACH (low, table->rows.lows)
        AO_EACH (high, table->rows.highs)
            ao_bounds_add(scop, &bytes, entry_address(table, low),
                          ao_poly_offset(entry_address(table, high), table->ref->size - 1));
    return bytes;
}

static bool may_reach_table(const struct ao_scop *scop, const struct ao_array *array,
                            const struct ao_row_table *table)
{
    AO_EACH (ref, array->refs)
        if (ao_query_arrays_may_overlap(scop->fn, ref, table->ref))
            return !array->buffer;
    return false;
}

/* The fast path loads a row's pointer whenever it likes, so no store may reach the table. */
static bool check_table(struct ao_scop *scop, const struct ao_array *array)
{
    const struct ao_row_table *table = array->table;
    AO_EACH (row, table->held) {
        struct ao_check *check = ao_add_check(scop, AO_CHECK_HELD_ROW, AO_BECAUSE_RANGE, row.index);
        check->other = row.pointer;
        check->tables[0] = table;
    }
    AO_EACH (other, scop->arrays)
        if (other->is_written && may_reach_table(scop, other, table) &&
            !check_no_alias(scop, other, NULL, entries_of(scop, table)))
            return false;
    return !array->is_written || check_no_alias(scop, array, table, array->bytes);
}

bool ao_check_overlaps(struct ao_scop *scop)
{
    int count = 0;
    AO_EACH (a, scop->arrays) {
        if (a->table && !check_table(scop, a))
            return ao_fail(scop, AO_REFUSE_MAY_OVERLAP, AO_NONE);
        if (!fits_address_space(scop, a))
            return ao_fail(scop, AO_REFUSE_INDEX_WRAPS, AO_NONE);
        AO_EACH (b, scop->arrays) {
            if (b_at <= a_at ||
                !((scop->no_alias[a_at] >> b_at | scop->no_alias[b_at] >> a_at) & 1))
                continue;
            if (++count > AO_MAX_OVERLAP_CHECKS)
                return ao_fail(scop, AO_REFUSE_GUARD_TOO_LARGE, AO_NONE);
            if (!check_no_alias(scop, a, b->table, b->bytes))
                return ao_fail(scop, AO_REFUSE_MAY_OVERLAP, AO_NONE);
            struct ao_check *check = &scop->checks.at[scop->checks.n - 1];
            if (check->kind == AO_CHECK_NO_ALIAS) {
                check->arrays[0] = a;
                check->arrays[1] = b;
            }
        }
    }
    return true;
}
