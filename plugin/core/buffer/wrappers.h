/* Recognises functions such as xmalloc and xfree by running them on ranges of sizes.

       void *xcalloc(size_t n, size_t size)      For n and size from 1 to some bound, and if
       {                                         calloc succeeds, every branch is decided and
           void *p = calloc(n ? n : 1, size);    nothing else happens. So within that range a
           if (!p)                               call is a request for n * size zeroed bytes.
               die("out of memory");
           return p;                             One that also counted its calls would not be.
       } */
#ifndef AFFOPT_WRAPPERS_H
#define AFFOPT_WRAPPERS_H

#include "buffer/analysis.h"

/* Sets `allocates` or `releases`, and the description that goes with it. */
void ao_recognise_wrapper(struct ao_analysis *analysis, struct ao_summary *summary);

#endif
