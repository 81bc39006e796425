/* GCC turns a malloc that is then cleared into calloc, whose large blocks cost nothing until they
   are touched. It does so after the buffers have moved, when it can no longer see the pair.

       p = malloc(n);              p = n <= sizeof slot ? memset(slot, 0, n)
       memset(p, 0, n);      =>                         : calloc(n, 1); */
#ifndef AFFOPT_CLEARING_H
#define AFFOPT_CLEARING_H

#include "buffer/analysis.h"

/* The memset that has nothing left to do if the malloc `call` becomes calloc, else AO_NONE. */
int ao_find_clearing(struct ao_analysis *analysis, int call);

#endif
