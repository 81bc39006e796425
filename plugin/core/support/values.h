/* Between isl's numbers and 64-bit integers. isl's own functions take `long`, which has 32 bits on
   some hosts. */
#ifndef AFFOPT_VALUES_H
#define AFFOPT_VALUES_H

#include <isl/val.h>
#include <stdbool.h>
#include <stdint.h>

__isl_give isl_val *ao_val_of(isl_ctx *ctx, int64_t integer);
/* False unless `val` is an integer whose magnitude is below INT64_MAX. */
bool ao_val_to_integer(__isl_take isl_val *val, int64_t *integer);

#endif
