/* The end of the edits that the core makes through affopt/edit.h.  */
#ifndef AFFOPT_GCC_EDIT_H
#define AFFOPT_GCC_EDIT_H

#include "compat.h"

/* Repairs SSA form and loops if anything was edited, and returns the pass's
   TODO flags.  */
unsigned finish_edits ();

#endif
