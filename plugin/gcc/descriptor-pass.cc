/* Has GCC unroll the short loops that fill in a descriptor.  */
#include "passes.h"
#include "view.h"

#include "affopt/loops.h"

namespace
{

/* The number of times that LOOP's body runs, or 0 if that is not a small
   constant.  */
int
constant_iterations (class loop *loop)
{
  tree count = number_of_latch_executions (loop);
  return tree_fits_uhwi_p (count) && tree_to_uhwi (count) < 64
             ? tree_to_uhwi (count) + 1
             : 0;
}

/* Whether BB stores to an element of an integer array in a struct.  */
bool
stores_integer_member (basic_block bb)
{
  for (gimple_stmt_iterator gsi = gsi_start_bb (bb); !gsi_end_p (gsi);
       gsi_next (&gsi))
    if (gimple_assign_single_p (gsi_stmt (gsi)))
      {
        tree target = gimple_assign_lhs (gsi_stmt (gsi));
        if (TREE_CODE (target) == ARRAY_REF
            && TREE_CODE (TREE_OPERAND (target, 0)) == COMPONENT_REF
            && INTEGRAL_TYPE_P (TREE_TYPE (target)))
          return true;
      }
  return false;
}

class descriptor_pass : public gimple_opt_pass
{
public:
  descriptor_pass () : gimple_opt_pass (describe_pass ("affopt-fields"), g) {}

  bool
  gate (function *fun) override
  {
    if (!can_edit_loops (fun))
      return false;
    basic_block bb;
    FOR_EACH_BB_FN (bb, fun)
      if (loop_outer (bb->loop_father) && !bb->loop_father->inner
          && stores_integer_member (bb))
        return true;
    return false;
  }

  unsigned
  execute (function *fun) override
  {
    plugin_timer timer;
    /* The same set-up as the unroller's, which runs next.  */
    loop_optimizer_init (LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
    scev_initialize ();
    function_view view (fun);
    for (int i = 1; i < view.get ()->n_loops; i++)
      {
        class loop *loop = (class loop *)view.get ()->loops[i].handle;
        int iterations = loop->inner ? 0 : constant_iterations (loop);
        if (iterations
            && ao_unroll_for_descriptor (view.get (), function_options (fun),
                                         i, iterations))
          loop->unroll = iterations + 1;
      }
    scev_finalize ();
    loop_optimizer_finalize ();
    return 0;
  }
};

} // namespace

void
register_descriptor_pass ()
{
  add_pass_before ("cunrolli", new descriptor_pass);
}
