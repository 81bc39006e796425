/* The GCC side of affopt/rewrite.h.  */
#ifndef AFFOPT_GCC_REWRITER_H
#define AFFOPT_GCC_REWRITER_H

#include "compat.h"

#include "affopt/rewrite.h"

struct ao_rewriter
{
  explicit ao_rewriter (const ao_function *viewed) : fn (viewed) {}

  /* Returns whether anything has changed.  The CFG then needs a clean-up.  */
  bool finish ();

  const ao_function *fn;
  gimple_stmt_iterator cursor = {};
  edge on_edge = NULL; /* Instead of the cursor.  */
  location_t location = UNKNOWN_LOCATION;
  hash_set<gimple *> added;
};

#endif
