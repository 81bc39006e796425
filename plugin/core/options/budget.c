/* Counts transformations for `limit=N`. */
#include "affopt/options.h"

static uint64_t unit_limit = UINT64_MAX, used_in_unit;
static uint64_t function_limit = UINT64_MAX, left_in_function = UINT64_MAX;

void ao_budget_start_function(const struct ao_options *options)
{
    unit_limit = options->unit_limit;
    left_in_function = function_limit = options->function_limit;
}

bool ao_budget_take(void)
{
    if (used_in_unit >= unit_limit || !left_in_function)
        return false;
    used_in_unit++;
    left_in_function--;
    return true;
}

bool ao_budget_is_limited(void)
{
    return unit_limit != UINT64_MAX || function_limit != UINT64_MAX;
}

uint64_t ao_budget_left(void)
{
    uint64_t left_in_unit = used_in_unit < unit_limit ? unit_limit - used_in_unit : 0;
    return left_in_unit < left_in_function ? left_in_unit : left_in_function;
}
