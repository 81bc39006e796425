#include "support/values.h"

isl_val *ao_val_of(isl_ctx *ctx, int64_t integer)
{
    if (integer == (int32_t)integer)
        return isl_val_int_from_si(ctx, (int32_t)integer);
    uint64_t magnitude = integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
    isl_val *val = isl_val_int_from_chunks(ctx, 1, sizeof magnitude, &magnitude);
    return integer < 0 ? isl_val_neg(val) : val;
}

bool ao_val_to_integer(isl_val *val, int64_t *integer)
{
    uint64_t magnitude = 0;
    bool fits = isl_val_is_int(val) == isl_bool_true &&
                isl_val_n_abs_num_chunks(val, sizeof magnitude) <= 1 &&
                isl_val_get_abs_num_chunks(val, sizeof magnitude, &magnitude) >= 0 &&
                magnitude < INT64_MAX;
    if (fits)
        *integer = isl_val_is_neg(val) == isl_bool_true ? -(int64_t)magnitude : (int64_t)magnitude;
    isl_val_free(val);
    return fits;
}
