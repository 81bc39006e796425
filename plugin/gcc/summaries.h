/* The summaries of the functions compiled so far, and of others on demand.  */
#ifndef AFFOPT_GCC_SUMMARIES_H
#define AFFOPT_GCC_SUMMARIES_H

#include "compat.h"

#include "affopt/buffers.h"

/* The summary for the current function to fill in, or null if nothing will ask
   for it.  */
ao_summary *summary_to_fill ();

/* Whether DECL allocates on the heap, or is a thin wrapper that does.  */
bool allocator_p (tree decl);

/* Whether anything in the unit may call such a function.  */
bool unit_allocates_p ();

void register_summary_passes ();

#endif
