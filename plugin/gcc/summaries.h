/* The summaries of the functions compiled so far, and of others on demand.  */
#ifndef AFFOPT_GCC_SUMMARIES_H
#define AFFOPT_GCC_SUMMARIES_H

#include "compat.h"

#include "affopt/buffers.h"

/* Whether anything may ask for the summary of the current function.  */
bool summary_wanted_p ();
void record_summary (const ao_summary &summary);

/* Whether DECL allocates on the heap; the second also if it is a thin wrapper
   that does.  */
bool library_allocator_p (tree decl);
bool allocator_p (tree decl);

/* Whether anything in the unit may call such a function.  */
bool unit_allocates_p ();

/* Null if there is none; MAY_LOOK_AHEAD lets it be made from NODE's body.  */
const ao_summary *summary_of (cgraph_node *node, bool may_look_ahead);

/* Makes SUMMARY that of DECL in every partition of the link.  */
void export_summary (tree decl, const ao_summary *summary);

#endif
