/* GCC's headers, in the order that they need, and every difference between
   the supported versions, 11 to 16.  Include this first.  */
#ifndef AFFOPT_GCC_COMPAT_H
#define AFFOPT_GCC_COMPAT_H

#define INCLUDE_ALGORITHM
#define INCLUDE_MEMORY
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
#include "ssa.h"
#include "cgraph.h"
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
#include "value-query.h"
#include "langhooks.h"
#include "opts.h"
#include "timevar.h"
#include "toplev.h"
#include "varasm.h"

/* From builtins.h, which would make MPC's headers a dependency.  */
extern unsigned int get_object_alignment (tree);
extern unsigned int get_pointer_alignment (tree);
extern internal_fn replacement_internal_fn (gcall *);

#endif
