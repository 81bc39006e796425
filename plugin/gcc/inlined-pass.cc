/* Looks after a function in which Fortran's operators have been inlined,
   until the loop pipeline has run.  Its temporaries carry marks, as they
   follow it into any caller.  */
#include "passes.h"

static const char inlined_attribute[] = "affopt temporary";
static const char end_attribute[] = "affopt statement end";
static const char barrier_text[] = "affopt ends a statement";

/* The current function, if it is one of those.  */
static function *inlined_function;

static bool
has_mark (tree object, const char *name)
{
  return VAR_P (object) && lookup_attribute (name, DECL_ATTRIBUTES (object));
}

void
mark_inlined_temporary (tree temporary, bool ends_statement)
{
  const char *name = ends_statement ? end_attribute : inlined_attribute;
  if (VAR_P (temporary) && !has_mark (temporary, name))
    DECL_ATTRIBUTES (temporary) = tree_cons (get_identifier (name), NULL_TREE,
                                             DECL_ATTRIBUTES (temporary));
}

void
remove_statement_barriers (function *fun)
{
  if (inlined_function != fun)
    return;
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    for (gimple_stmt_iterator gsi = gsi_start_bb (bb); !gsi_end_p (gsi);)
      {
        gasm *stmt = dyn_cast<gasm *> (gsi_stmt (gsi));
        if (!stmt || strcmp (gimple_asm_string (stmt), barrier_text) != 0)
          {
            gsi_next (&gsi);
            continue;
          }
        unlink_stmt_vdef (stmt);
        gsi_remove (&gsi, true);
        release_defs (stmt);
      }
  inlined_function = NULL;
}

static gasm *
build_barrier ()
{
  static const char memory[] = "memory";
  vec<tree, va_gc> *clobbers = NULL;
  vec_safe_push (
      clobbers,
      build_tree_list (NULL_TREE, build_string (sizeof memory, memory)));
  gasm *barrier
      = gimple_build_asm_vec (barrier_text, NULL, NULL, clobbers, NULL);
  gimple_asm_set_volatile (barrier, true);
  return barrier;
}

namespace
{

const pass_data inlined_data = { GIMPLE_PASS,
                                 "affopt-inlined",
                                 OPTGROUP_NONE,
                                 TV_NONE,
                                 PROP_cfg | PROP_ssa,
                                 0,
                                 0,
                                 0,
                                 0 };

/* The barriers go in after the IPA passes, which would take them for side
   effects.  */
class barrier_pass : public gimple_opt_pass
{
public:
  barrier_pass () : gimple_opt_pass (inlined_data, g) {}

  bool
  gate (function *fun) override
  {
    unsigned i;
    tree local;
    FOR_EACH_LOCAL_DECL (fun, i, local)
    if (has_mark (local, inlined_attribute))
      return can_edit_loops (fun) && flag_tree_loop_optimize;
    return false;
  }

  unsigned
  execute (function *fun) override
  {
    basic_block bb;
    FOR_EACH_BB_FN (bb, fun)
      for (gimple_stmt_iterator gsi = gsi_start_bb (bb); !gsi_end_p (gsi);
           gsi_next (&gsi))
        if (gimple_clobber_p (gsi_stmt (gsi))
            && has_mark (gimple_assign_lhs (gsi_stmt (gsi)), end_attribute))
          gsi_insert_after (&gsi, build_barrier (), GSI_NEW_STMT);
    inlined_function = fun;
    mark_virtual_operands_for_renaming (fun);
    return TODO_update_ssa_only_virtuals;
  }
};

/* Each reallocation on assignment that GCC decides takes its guessed share of
   the counts out of all that follows.  After a dozen, that code looks cold. */
class frequency_pass : public gimple_opt_pass
{
public:
  frequency_pass () : gimple_opt_pass (inlined_data, g) {}

  bool
  gate (function *fun) override
  {
    return inlined_function == fun
           && profile_status_for_fn (fun) == PROFILE_GUESSED;
  }

  unsigned
  execute (function *) override
  {
    rebuild_frequencies ();
    return 0;
  }
};

/* For a function that the loop pipeline has skipped after all.  */
class removal_pass : public gimple_opt_pass
{
public:
  removal_pass () : gimple_opt_pass (inlined_data, g) {}

  bool
  gate (function *fun) override
  {
    return inlined_function == fun;
  }

  unsigned
  execute (function *fun) override
  {
    remove_statement_barriers (fun);
    return 0;
  }
};

} // namespace

void
register_inlined_passes ()
{
  add_pass_before ("cunrolli", new barrier_pass);
  add_pass_before ("ch", new frequency_pass);
  add_pass_before ("fix_loops", new frequency_pass);
  add_pass_before ("no_loop", new removal_pass);
}
