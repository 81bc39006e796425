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

bool
forces_own_loops_only ()
{
  return owns_forced_loops;
}

uint64_t
scratch_bytes_taken ()
{
  return last_changed == DECL_UID (cfun->decl) ? scratch_bytes : 0;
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

static bool
has_users_loops (function *fun)
{
  return function_options (fun) && number_of_loops (fun) > 1
         && !outlined_p (fun);
}

static ao_ban
ban_on_loops (function *fun)
{
  if (optimize_function_for_size_p (fun))
    return AO_BAN_SIZE;
  if (flag_trapv)
    return AO_BAN_TRAPS;
  return fun->calls_setjmp || has_abnormal_edges (fun) ? AO_BAN_JUMPS
                                                       : AO_NO_BAN;
}

bool
can_edit_loops (function *fun)
{
  return has_users_loops (fun) && !ban_on_loops (fun);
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
    return has_users_loops (fun);
  }

  unsigned
  execute (function *fun) override
  {
    plugin_timer timer;
    if (ao_ban ban = ban_on_loops (fun))
      {
        if (dump_enabled_p ())
          ao_explain_loops (function_view (fun).get (), function_options (fun),
                            ban);
        return 0;
      }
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

class release_pass : public gimple_opt_pass
{
public:
  release_pass (const char *name, const char *keeper)
      : gimple_opt_pass (describe_pass (name), g), keeper (keeper)
  {
  }

  const char *const keeper;

  bool
  gate (function *) override
  {
    return loops_changed;
  }

  unsigned
  execute (function *fun) override
  {
    remove_keepers (fun, keeper);
    return 0;
  }
};

} // namespace

void
register_loop_passes ()
{
  add_pass_before ("lsplit", new loop_pass (false));
  opt_pass *cleanup = new cleanup_pass;
  add_pass_after ("graphite0", cleanup);
  /* GCC's statistics need a number for each pass.  These share a dump.  */
  for (opt_pass *step = cleanup->sub; step; step = step->next)
    for (opt_pass *inner = step; inner; inner = inner->sub)
      inner->static_pass_number = cleanup->static_pass_number;
  add_pass_after ("graphite0", new loop_pass (true));
  add_pass_after ("pcom", new release_pass ("vectors-affopt", vector_keeper));
  add_pass_after ("no_loop", new release_pass ("arms-affopt", arm_keeper));
}
