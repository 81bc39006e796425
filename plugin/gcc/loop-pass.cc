/* The passes that hand loops to the core, and clean up after it.  */
#include "builder.h"
#include "passes.h"
#include "view.h"

#include "affopt/loops.h"

/* Whether the core has changed the current function's loops.  */
static bool loops_changed;
/* Whether new code may lie anywhere in it, and not just on fast paths.  */
static bool changed_throughout;
/* Whether all of its forced vectorisation is the core's doing.  */
static bool owns_forced_loops;

/* The DECL_UID of the last function that was given a fast path.  */
static unsigned last_changed = -1U;
static uint64_t scratch_bytes;

bool
has_new_loops (function *fun)
{
  return last_changed == DECL_UID (fun->decl) || outlined_p (fun);
}

uint64_t
scratch_bytes_taken ()
{
  return last_changed == DECL_UID (cfun->decl) ? scratch_bytes : 0;
}

static pass_data
describe_pass (const char *name)
{
  return {
    GIMPLE_PASS, name, OPTGROUP_NONE, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0
  };
}

static bool
has_abnormal_edges (function *fun)
{
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    if (bb_has_abnormal_pred (bb))
      return true;
  return false;
}

bool
can_edit_loops (function *fun)
{
  return function_options (fun) && number_of_loops (fun) > 1 && !flag_trapv
         && optimize_function_for_speed_p (fun) && !fun->calls_setjmp
         && !has_abnormal_edges (fun) && !outlined_p (fun);
}

namespace
{

bool
graphite_runs_p ()
{
  return flag_graphite || flag_graphite_identity || flag_loop_nest_optimize
         || flag_loop_parallelize_all;
}

/* Graphite gets the loops first if the user has asked for it.  Otherwise the
   core sees them as they were written, before GCC splits, jams or interchanges
   them for the fallback.  */
class loop_pass : public gimple_opt_pass
{
public:
  explicit loop_pass (bool after)
      : gimple_opt_pass (describe_pass ("affopt-loops"), g),
        follows_graphite (after)
  {
  }

  const bool follows_graphite;

  bool
  gate (function *fun) override
  {
    if (follows_graphite != graphite_runs_p ())
      return false;
    loops_changed = changed_throughout = owns_forced_loops = outlined_p (fun);
    resume_passes ();
    return can_edit_loops (fun);
  }

  unsigned
  execute (function *fun) override
  {
    plugin_timer timer;
    function_view view (fun);
    ao_builder builder (view.get ());
    ao_optimise_loops (view.get (), function_options (fun), &builder);
    changed_throughout = settle_model_marks (fun);
    loops_changed = changed_throughout || builder.changed;
    if (!builder.changed)
      return 0;
    last_changed = DECL_UID (fun->decl);
    scratch_bytes = builder.scratch_bytes;
    owns_forced_loops = !fun->has_force_vectorize_loops;
    builder.finish ();
    return 0;
  }
};

/* Over a whole function it would reshape loops that the core has left alone,
   at times for the worse.  So the builder does this for its own paths.  */
class redundancy_pass : public gimple_opt_pass
{
public:
  redundancy_pass () : gimple_opt_pass (describe_pass ("*affopt-fre"), g)
  {
    sub = make_pass_fre (g);
    sub->set_pass_param (0, false);
  }

  bool
  gate (function *) override
  {
    return changed_throughout;
  }
};

/* Nothing else tidies generated code before the vectoriser sees it.  */
class cleanup_pass : public gimple_opt_pass
{
public:
  cleanup_pass () : gimple_opt_pass (describe_pass ("after-affopt"), g)
  {
    opt_pass **last = &sub;
    for (opt_pass *pass : std::initializer_list<opt_pass *>{
             make_pass_copy_prop (g), new redundancy_pass, make_pass_dce (g),
             make_pass_lim (g) })
      {
        *last = pass;
        last = &pass->next;
      }
  }

  bool
  gate (function *) override
  {
    return loops_changed;
  }

  unsigned
  execute (function *fun) override
  {
    remove_keepers (fun, order_keeper);
    return 0;
  }
};

class vector_release_pass : public gimple_opt_pass
{
public:
  vector_release_pass ()
      : gimple_opt_pass (describe_pass ("vectors-affopt"), g)
  {
  }

  bool
  gate (function *) override
  {
    return loops_changed;
  }

  unsigned
  execute (function *fun) override
  {
    remove_keepers (fun, vector_keeper);
    return 0;
  }
};

/* GCC vectorises a forced loop whatever it costs, as `omp simd` asks.  Ours
   should only be free of -O2's ban on epilogues, so one instance of this pass
   sets the cost model before the vectoriser, and one restores it.  Nor is it
   worth a warning when ours stay scalar.  */
class cost_model_pass : public gimple_opt_pass
{
public:
  cost_model_pass () : gimple_opt_pass (describe_pass ("costs-affopt"), g) {}

  bool
  gate (function *) override
  {
    return owns_forced_loops;
  }

  unsigned
  execute (function *) override
  {
    static vect_cost_model other = VECT_COST_MODEL_DYNAMIC;
    static int other_warning = 0, other_epilogues = 0;
    std::swap (flag_simd_cost_model, other);
    std::swap (warn_openmp_simd, other_warning);
    if (!ao_allows_vector_epilogues ())
      std::swap (param_vect_epilogues_nomask, other_epilogues);
    return 0;
  }
};

/* GCC allocates the registers of a light loop along with those of the loops
   around it.  Tuned for AMD, it parks their integers in vector registers, and
   then spills a tile's sums.  So in a function of ours each loop has its own
   turn.  One instance of this pass sees to that, and one undoes it.  */
class register_region_pass : public rtl_opt_pass
{
public:
  register_region_pass ()
      : rtl_opt_pass ({ RTL_PASS, "*regions-affopt", OPTGROUP_NONE, TV_NONE, 0,
                        0, 0, 0, 0 },
                      g)
  {
  }

  bool
  gate (function *fun) override
  {
    return outlined_p (fun) && !global_options_set.x_flag_ira_region;
  }

  unsigned
  execute (function *) override
  {
    static ira_region other = IRA_REGION_ALL;
    std::swap (flag_ira_region, other);
    return 0;
  }
};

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
register_loop_passes ()
{
  add_pass_before ("cunrolli", new descriptor_pass);
  add_pass_before ("lsplit", new loop_pass (false));
  opt_pass *cleanup = new cleanup_pass;
  add_pass_after ("graphite0", cleanup);
  /* GCC's statistics need a number for each pass.  These share a dump.  */
  for (opt_pass *step = cleanup->sub; step; step = step->next)
    for (opt_pass *inner = step; inner; inner = inner->sub)
      inner->static_pass_number = cleanup->static_pass_number;
  add_pass_after ("graphite0", new loop_pass (true));
  add_pass_before ("ifcvt", new cost_model_pass);
  add_pass_after ("vect", new cost_model_pass);
  add_pass_after ("pcom", new vector_release_pass);
  add_pass_before ("ira", new register_region_pass);
  add_pass_after ("reload", new register_region_pass);
}
