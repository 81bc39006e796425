/* Results that own their memory, as Fortran's allocatables do. */
#ifndef AFFOPT_OWNERS_H
#define AFFOPT_OWNERS_H

#include "affopt/operators.h"

/* The local variable in which `call`, to an AO_MAKES_OWNER, leaves its result; else AO_NONE. */
int ao_owner_made_by(const struct ao_function *fn, const struct ao_insn *call);
/* Whether the function frees some of what the instruction `maker` has left in `owner`. */
bool ao_owner_dies_here(const struct ao_function *fn, int owner, int maker);
/* The local variable in which `use` stores the address of `owner`, else AO_NONE. */
int ao_wrapper_of(const struct ao_function *fn, int owner, const struct ao_insn *use);

#endif
