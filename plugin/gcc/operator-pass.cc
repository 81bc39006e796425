/* Has GCC's inliner inline the array operators that the core chooses, with
   their small helpers.  The calls go to private copies that are exempt from
   its limits on growth, which the core applies instead.  */
#include "operator-finder.h"
#include "passes.h"
#include "settings.h"

/* Marking a copy leaves the other callers of NODE as they were.  At link time
   GCC works on summaries, and makes a clone's body later.  */
static cgraph_node *
copy_to_inline (cgraph_node *node)
{
  static unsigned number;
  cgraph_node *copy = in_lto_p ? node->create_virtual_clone (
                          vNULL, NULL, NULL, "linked", number++)
                               : node->create_version_clone_with_body (
                                   vNULL, NULL, NULL, NULL, NULL, "inlined");
  DECL_DISREGARD_INLINE_LIMITS (copy->decl) = true;
  return copy;
}

static void
redirect (cgraph_edge *call, cgraph_node *copy)
{
  call->redirect_callee (copy);
  if (in_lto_p)
    return;
  push_cfun (DECL_STRUCT_FUNCTION (call->caller->decl));
  gimple_call_set_fndecl (call->call_stmt, copy->decl);
  update_stmt (call->call_stmt);
  pop_cfun ();
}

namespace
{

/* Each helper takes one call of its caller's copy, as it was counted once.  */
void
make_copies (inline_plan &plan)
{
  if (plan.parts[0].copy)
    return;
  for (operator_part &next : plan.parts)
    {
      cgraph_edge *call = next.caller == AO_NONE
                              ? NULL
                              : plan.parts[next.caller].copy->callees;
      while (call && call->callee->ultimate_alias_target () != next.node)
        call = call->next_callee;
      next.copy = copy_to_inline (next.node);
      if (call)
        redirect (call, next.copy);
    }
}

struct passed_copy
{
  cgraph_edge *call;
  unsigned position;
  cgraph_node *copy;
};

/* GCC's inliner finds the calls of the copy once it has inlined the callee. */
void
pass_copy (const passed_copy &argument)
{
  cgraph_node *caller = argument.call->caller;
  push_cfun (DECL_STRUCT_FUNCTION (caller->decl));
  argument.copy->local = false;
  gimple_call_set_arg (argument.call->call_stmt, argument.position,
                       build_fold_addr_expr (argument.copy->decl));
  update_stmt (argument.call->call_stmt);
  caller->remove_stmt_references (argument.call->call_stmt);
  caller->record_stmt_references (argument.call->call_stmt);
  pop_cfun ();
}

unsigned
inline_operators ()
{
  plugin_timer timer;
  operator_finder finder;
  const vec<cgraph_edge *> &chosen = finder.choose_calls ();
  /* All copies come first, so that none brings in what was chosen for its
     original.  */
  std::vector<passed_copy> arguments;
  std::vector<inline_plan *> plans;
  int count;
  for (cgraph_edge *call : chosen)
    {
      plans.push_back (
          &finder.plan_for (call->callee->ultimate_alias_target ()));
      make_copies (*plans.back ());
      for (unsigned i = 0;
           !in_lto_p && i < gimple_call_num_args (call->call_stmt); i++)
        if (inline_plan *passed = finder.plan_of_argument (call, i, &count))
          {
            make_copies (*passed);
            arguments.push_back ({ call, i, passed->parts[0].copy });
          }
    }
  for (const passed_copy &argument : arguments)
    pass_copy (argument);
  for (unsigned i = 0; i < chosen.length (); i++)
    redirect (chosen[i], plans[i]->parts[0].copy);
  return 0;
}

const pass_data operator_data = {
  SIMPLE_IPA_PASS, "affopt-operators", OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0
};

class operator_pass : public simple_ipa_opt_pass
{
public:
  operator_pass () : simple_ipa_opt_pass (operator_data, g) {}

  bool
  gate (function *) override
  {
    return !seen_error () && !in_lto_p;
  }

  unsigned
  execute (function *) override
  {
    return inline_operators ();
  }
};

const pass_data link_data
    = { IPA_PASS, "affopt-link", OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0 };

class link_pass : public ipa_opt_pass_d
{
public:
  link_pass ()
      : ipa_opt_pass_d (link_data, g, NULL, NULL, NULL, NULL, NULL, NULL, 0,
                        NULL, NULL)
  {
  }

  bool
  gate (function *) override
  {
    return !seen_error () && in_lto_p && !flag_ltrans
           && ao_any_enabled (unit_settings ());
  }

  unsigned
  execute (function *) override
  {
    return inline_operators ();
  }
};

} // namespace

void
register_operator_pass ()
{
  add_pass_after ("opt_local_passes", new operator_pass);
  add_pass_before ("inline", new link_pass);
}
