/* The passes that move buffers.  */
#include "edit.h"
#include "passes.h"
#include "summaries.h"
#include "view.h"

static bool
any_call_p (function *fun, bool (*matches) (gcall *))
{
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    for (gimple_stmt_iterator at = gsi_start_bb (bb); !gsi_end_p (at);
         gsi_next (&at))
      if (gcall *call = dyn_cast<gcall *> (gsi_stmt (at)))
        if (gimple_call_fndecl (call) && matches (call))
          return true;
  return false;
}

static bool
constant_allocation_p (gcall *call)
{
  if (gimple_call_num_args (call) > 0)
    {
      tree first = gimple_call_arg (call, 0);
      if (!tree_fits_uhwi_p (first)
          || tree_to_uhwi (first) > AO_LARGEST_IN_REGISTERS)
        return false;
    }
  return allocator_p (gimple_call_fndecl (call));
}

static bool
allocation_p (gcall *call)
{
  return gimple_alloca_call_p (call)
             ? loop_outer (gimple_bb (call)->loop_father) != NULL
             : unit_allocates_p () && allocator_p (gimple_call_fndecl (call));
}

static bool
library_allocation_p (gcall *call)
{
  return library_allocator_p (gimple_call_fndecl (call));
}

namespace
{

class register_buffer_pass : public gimple_opt_pass
{
public:
  register_buffer_pass ()
      : gimple_opt_pass (describe_pass ("affopt-registers"), g)
  {
  }

  bool
  gate (function *fun) final override
  {
    plugin_timer timer;
    const ao_options *options = function_options (fun);
    return options && ao_enabled (options, AO_STACK) && unit_allocates_p ()
           && !loops_state_satisfies_p (fun, LOOPS_NEED_FIXUP)
           && any_call_p (fun, constant_allocation_p);
  }

  unsigned
  execute (function *fun) final override
  {
    plugin_timer timer;
    ao_move_buffers_to_registers (function_view (fun).get (),
                                  function_options (fun));
    return finish_edits ();
  }
};

/* The DECL_UID of the last function that was given slots.  */
unsigned uid_with_slots = -1U;

/* One instance is among the loop passes; the other takes the functions that
   skip those.  */
class buffer_pass : public gimple_opt_pass
{
public:
  buffer_pass () : gimple_opt_pass (describe_pass ("affopt-buffers"), g) {}

  bool
  gate (function *fun) final override
  {
    static unsigned last_uid = -1U;
    if (last_uid == DECL_UID (fun->decl))
      return false;
    last_uid = DECL_UID (fun->decl);
    return function_options (fun)
           && (fun->calls_alloca || unit_allocates_p ());
  }

  unsigned execute (function *fun) final override;
};

unsigned
buffer_pass::execute (function *fun)
{
  plugin_timer timer;
  bool allocates = any_call_p (fun, allocation_p);
  bool wanted = summary_wanted_p ();
  if (!allocates && !wanted)
    return 0;
  const ao_options *options = function_options (fun);
  function_view view (fun);
  ao_summary summary = {};
  if (wanted)
    ao_summarise (view.get (), options, true, &summary);
  uint64_t slot_bytes = allocates ? ao_move_buffers (view.get (), options) : 0;
  if (slot_bytes)
    uid_with_slots = DECL_UID (fun->decl);
  summary.stack_bytes += slot_bytes;
  summary.stack_bytes += scratch_bytes_taken ();
  if (wanted)
    record_summary (summary);
  return finish_edits ();
}

class unused_buffer_pass : public gimple_opt_pass
{
public:
  unused_buffer_pass () : gimple_opt_pass (describe_pass ("affopt-unused"), g)
  {
  }

  bool
  gate (function *fun) final override
  {
    return uid_with_slots == DECL_UID (fun->decl)
           && !loops_state_satisfies_p (fun, LOOPS_NEED_FIXUP)
           && any_call_p (fun, library_allocation_p);
  }

  unsigned
  execute (function *fun) final override
  {
    plugin_timer timer;
    ao_delete_unused_buffers (function_view (fun).get (),
                              function_options (fun));
    return finish_edits ();
  }
};

} // namespace

void
register_buffer_passes ()
{
  add_pass_after ("graphite0", new buffer_pass);
  add_pass_before ("no_loop", new buffer_pass);
  add_pass_before ("sra", new register_buffer_pass);
  add_pass_before ("widening_mul", new unused_buffer_pass);
  register_export_passes ();
}
