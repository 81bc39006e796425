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

bool ao_check_overlaps(struct ao_scop *scop)
{
    int count = 0;
    AO_EACH (a, scop->arrays) {
        if (!fits_address_space(scop, a))
            return ao_fail(scop, AO_REFUSE_INDEX_WRAPS, AO_NONE);
        AO_EACH (b, scop->arrays) {
            if (b_at <= a_at ||
                !((scop->no_alias[a_at] >> b_at | scop->no_alias[b_at] >> a_at) & 1))
                continue;
            if (++count > AO_MAX_OVERLAP_CHECKS)
                return ao_fail(scop, AO_REFUSE_GUARD_TOO_LARGE, AO_NONE);
            if (!ao_assume_bounds_hold(scop, &a->bytes, AO_BECAUSE_RANGE) ||
                !ao_assume_bounds_hold(scop, &b->bytes, AO_BECAUSE_RANGE))
                return ao_fail(scop, AO_REFUSE_MAY_OVERLAP, AO_NONE);
            struct ao_check *check = ao_add_check(scop, AO_CHECK_NO_ALIAS, AO_BECAUSE_RANGE, NULL);
            check->spans[0] = a->bytes;
            check->spans[1] = b->bytes;
            check->arrays[0] = a;
            check->arrays[1] = b;
        }
    }
    return true;
}
