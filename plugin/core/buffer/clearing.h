/* GCC turns a malloc that is then cleared into calloc, whose large blocks cost nothing until they
   are touched, and deletes a memset of zeros after calloc. It does both after the buffers have
   moved, when it can no longer see the pair.

       p = malloc(n);              p = n <= sizeof slot ? memset(slot, 0, n)
       memset(p, 0, n);      =>                         : calloc(n, 1); */
#ifndef AFFOPT_CLEARING_H
#define AFFOPT_CLEARING_H

#include "buffer/analysis.h"

/* The memsets that have nothing left to do once the allocation `call` is calloc. None if it is
   not, and should not become that. */
ao_indices ao_find_clearings(struct ao_analysis *analysis, int call);

#endif
