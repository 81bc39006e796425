/* The pass that has the core simplify gfortran's maxval and minval, before
   jump threading tangles their loops.  */
#include "passes.h"
#include "rewriter.h"
#include "view.h"

#include "affopt/intrinsics.h"

/* Each of them starts from an infinity, or gives a NaN without a number.  */
static bool
merges_special_real (function *fun)
{
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    for (gphi_iterator gsi = gsi_start_phis (bb); !gsi_end_p (gsi);
         gsi_next (&gsi))
      for (unsigned i = 0; i < gimple_phi_num_args (gsi.phi ()); i++)
        {
          tree arg = gimple_phi_arg_def (gsi.phi (), i);
          if (TREE_CODE (arg) == REAL_CST
              && !real_isfinite (TREE_REAL_CST_PTR (arg)))
            return true;
        }
  return false;
}

namespace
{

const pass_data extremum_data = { GIMPLE_PASS,
                                  "affopt-extrema",
                                  OPTGROUP_NONE,
                                  TV_NONE,
                                  PROP_cfg | PROP_ssa,
                                  0,
                                  0,
                                  0,
                                  0 };

class extremum_pass : public gimple_opt_pass
{
public:
  extremum_pass () : gimple_opt_pass (extremum_data, g) {}

  bool
  gate (function *fun) override
  {
    return can_edit_loops (fun) && flag_tree_loop_optimize
           && merges_special_real (fun);
  }

  unsigned
  execute (function *fun) override
  {
    plugin_timer timer;
    /* The same set-up as the unroller's, which runs next.  */
    loop_optimizer_init (LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
    function_view view (fun);
    ao_rewriter rewriter (view.get ());
    ao_simplify_extrema (view.get (), function_options (fun), &rewriter);
    bool changed = rewriter.finish ();
    loop_optimizer_finalize ();
    if (!changed)
      return 0;
    cleanup_tree_cfg ();
    if (profile_status_for_fn (fun) == PROFILE_GUESSED)
      rebuild_frequencies ();
    return 0;
  }
};

} // namespace

void
register_extremum_pass ()
{
  add_pass_before ("cunrolli", new extremum_pass);
}
