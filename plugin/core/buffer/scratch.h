/* The stack that the loop transformations may use for panels and expanded scalars. */
#ifndef AFFOPT_SCRATCH_H
#define AFFOPT_SCRATCH_H

#include "affopt/options.h"

/* In bytes. Where the function may recurse it `is_temporary`, and given back before any call. */
int64_t ao_room_for_scratch(const struct ao_function *fn, const struct ao_options *options,
                            bool *is_temporary);

#endif
