/* The stack that the loop transformations may use for panels and expanded scalars. */
#ifndef AFFOPT_SCRATCH_H
#define AFFOPT_SCRATCH_H

#include "affopt/options.h"

/* In bytes. It is given back before any call that may recurse. */
int64_t ao_room_for_scratch(const struct ao_function *fn, const struct ao_options *options);

#endif
