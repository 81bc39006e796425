/* GCC's headers, in the order that they need, and every difference between
   the supported versions, 11 to 16.  Include this first.  */
#ifndef AFFOPT_GCC_COMPAT_H
#define AFFOPT_GCC_COMPAT_H

#define INCLUDE_ALGORITHM
#define INCLUDE_MAP
#define INCLUDE_MEMORY
#define INCLUDE_SET
#define INCLUDE_STRING
#define INCLUDE_VECTOR
#include "gcc-plugin.h"

#include "backend.h"
#include "target.h"
#include "rtl.h"
#include "tree.h"
#include "sreal.h"
#include "gimple.h"
#include "cfghooks.h"
#include "predict.h"
#include "tree-pass.h"
#include "memmodel.h"
#include "tm_p.h"
#include "regs.h"
#include "function-abi.h"
#include "ssa.h"
#include "cgraph.h"
#include "ipa-param-manipulation.h"
#include "alloc-pool.h"
#include "symbol-summary.h"
#include "symtab-clones.h"
#include "context.h"
#include "pass_manager.h"
#include "diagnostic.h"
#include "gimple-pretty-print.h"
#include "tree-pretty-print.h"
#include "alias.h"
#include "fold-const.h"
#include "stor-layout.h"
#include "attribs.h"
#include "asan.h"
#include "calls.h"
#include "internal-fn.h"
#include "cfganal.h"
#include "cfgexpand.h"
#include "cfgloop.h"
#include "cfgloopmanip.h"
#include "except.h"
#include "tree-eh.h"
#include "gimple-iterator.h"
#include "gimple-fold.h"
#include "gimple-walk.h"
#include "gimplify.h"
#include "gimplify-me.h"
#include "tree-cfg.h"
#include "tree-cfgcleanup.h"
#include "tree-dfa.h"
#include "tree-hash-traits.h"
#include "tree-into-ssa.h"
#include "tree-ssa.h"
#include "tree-ssa-address.h"
#include "tree-ssa-loop.h"
#include "tree-ssa-loop-ivopts.h"
#include "tree-ssa-loop-manip.h"
#include "tree-ssa-loop-niter.h"
#include "tree-ssa-propagate.h"
#include "tree-ssa-sccvn.h"
#include "tree-chrec.h"
#include "tree-scalar-evolution.h"
#include "tree-data-ref.h"
#include "tree-inline.h"
#include "tree-vector-builder.h"
#include "value-query.h"
#if __has_include("ipa-cp.h")
#include "ipa-cp.h"
#endif
#include "ipa-prop.h"
#include "ipa-fnsummary.h"
#include "ipa-inline.h"
#include "langhooks.h"
#include "opts.h"
#include "timevar.h"
#include "toplev.h"
#include "varasm.h"

#include "plugin-version.h"

/* From builtins.h, which would make MPC's headers a dependency.  */
extern unsigned int get_object_alignment (tree);
extern unsigned int get_pointer_alignment (tree);
extern internal_fn replacement_internal_fn (gcall *);

#define VECTORISES_AT_O2 (GCCPLUGIN_VERSION_MAJOR >= 12)
#define PEELS_EPILOGUES_AT_O2 (GCCPLUGIN_VERSION_MAJOR >= 15)
#define MASKED_LOAD_TAKES_ELSE (GCCPLUGIN_VERSION_MAJOR >= 15)

/* Whether the user gave -ftree-vectorize or its negation, which GCC 11 keeps
   in no variable.  */
inline bool
tree_vectorize_given_p ()
{
#if GCCPLUGIN_VERSION_MAJOR < 12
  for (unsigned i = 0; i < save_decoded_options_count; i++)
    if (save_decoded_options[i].opt_index == OPT_ftree_vectorize)
      return true;
  return false;
#else
  return global_options_set.x_flag_tree_vectorize;
#endif
}

/* GCC 12 replaced one flag by a set of warnings for each location, which
   generated code shares with the user's.  The flag alone still silences.  */
inline void
silence_warnings (gimple *stmt)
{
  stmt->no_warning = 1;
}

inline void
silence_warnings (tree node)
{
  node->base.nowarning_flag = 1;
}

/* The bounds that hold wherever the integer SSA name NAME is used.  */
inline bool
recorded_range (tree name, wide_int *low, wide_int *high)
{
#if GCCPLUGIN_VERSION_MAJOR < 12
  return get_range_info (name, low, high) == VR_RANGE;
#else
  int_range_max range;
  if (!get_global_range_query ()->range_of_expr (range, name)
      || range.undefined_p ())
    return false;
  *low = range.lower_bound ();
  *high = range.upper_bound ();
  return true;
#endif
}

inline bool
has_required_tail_call (function *fun)
{
#if GCCPLUGIN_VERSION_MAJOR < 15
  return fun && false;
#else
  return fun->has_musttail;
#endif
}

#endif
