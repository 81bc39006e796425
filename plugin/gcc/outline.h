/* Moves part of a fast path into a function of its own.  */
#ifndef AFFOPT_GCC_OUTLINE_H
#define AFFOPT_GCC_OUTLINE_H

#include "compat.h"

/* Blocks that are entered only at `first`, and left only from `last`.  */
struct outlined_region
{
  basic_block first, last;
  profile_count calls;
  location_t location;
  tree scratch; /* A variable that moves with them, or null.  */
};

/* Replaces REGION by a call.  The function must be in SSA form and have its
   dominators; its virtual operands are left to be renamed.  */
void outline (const outlined_region &region);

bool outlined_p (function *fun);

/* An outlined function has been through the passes before the loop pipeline,
   and skips them until this is called.  */
void resume_passes ();
void register_pass_skipping (const char *plugin);

#endif
