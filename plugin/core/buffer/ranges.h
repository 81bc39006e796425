/* Sizes computed from a function's parameters, each of which lies in an assumed range. */
#ifndef AFFOPT_RANGES_H
#define AFFOPT_RANGES_H

#include "affopt/view.h"

/* A number from `low` to `high`. If `has_form`, it equals scale * factors + extra. */
struct ao_size {
    bool is_known, has_form;
    uint64_t low, high;
    unsigned depends; /* a bit for each parameter */
    unsigned factors; /* likewise */
    uint64_t scale, extra;
};

struct ao_size ao_size_exactly(uint64_t constant);
struct ao_size ao_size_of_parameter(int position, uint64_t least, uint64_t most);

/* Not known if `op` is unsupported. AO_OP_CONVERT ignores `right`. */
struct ao_size ao_size_compute(enum ao_op op, struct ao_size left, struct ao_size right);

/* Not known unless the result is the same throughout both ranges. */
struct ao_size ao_size_compare(enum ao_compare compare, struct ao_size left, struct ao_size right);

/* Not known unless `type` holds the whole range. */
struct ao_size ao_size_fit(struct ao_size size, struct ao_type type);

uint64_t ao_type_most(struct ao_type type);
bool ao_size_equal(struct ao_size a, struct ao_size b);

#endif
