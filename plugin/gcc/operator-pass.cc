/* Has GCC's inliner inline the array operators that the core chooses, with
   all that they call.  */
#include "passes.h"
#include "view.h"

#include "affopt/operators.h"

/* Whether inlining all that NODE calls would bring in only small things.  */
static bool
calls_only_inline_functions (cgraph_node *node)
{
  for (cgraph_edge *call = node->callees; call; call = call->next_callee)
    if (call->callee->definition
        && !DECL_DECLARED_INLINE_P (call->callee->decl)
        && !DECL_ARTIFICIAL (call->callee->decl)
        && !DECL_UNINLINABLE (call->callee->decl)
        && !DECL_ABSTRACT_ORIGIN (call->callee->decl))
      return false;
  return true;
}

static bool
has_ssa_body (cgraph_node *node)
{
  function *fun = DECL_STRUCT_FUNCTION (node->decl);
  return node->has_gimple_body_p () && fun && gimple_in_ssa_p (fun)
         && loops_for_fn (fun) && opt_for_fn (node->decl, optimize) >= 2
         && !opt_for_fn (node->decl, optimize_size)
         && !opt_for_fn (node->decl, flag_no_inline);
}

static bool
returns_in_memory (cgraph_node *node)
{
  return DECL_BY_REFERENCE (DECL_RESULT (node->decl));
}

namespace
{

class operator_finder
{
public:
  void visit_caller (cgraph_node *caller);
  void mark_chosen ();

private:
  ao_operator_role role_of (cgraph_node *callee);
  bool calls_maker (cgraph_node *caller);

  hash_map<cgraph_node *, int> m_roles;
  hash_map<cgraph_node *, cgraph_node *> m_copies;
  auto_vec<cgraph_edge *> m_chosen;
};

ao_operator_role
operator_finder::role_of (cgraph_node *callee)
{
  if (int *known = m_roles.get (callee))
    return (ao_operator_role)*known;
  ao_operator_role role = AO_NO_OPERATOR;
  function *fun = DECL_STRUCT_FUNCTION (callee->decl);
  if (has_ssa_body (callee) && tree_versionable_function_p (callee->decl)
      && n_basic_blocks_for_fn (fun) <= AO_MOST_OPERATOR_BLOCKS
      && !DECL_UNINLINABLE (callee->decl)
      && callee->get_availability () > AVAIL_INTERPOSABLE
      && calls_only_inline_functions (callee))
    {
      push_cfun (fun);
      role = ao_classify_operator (function_view (fun).get (),
                                   returns_in_memory (callee));
      pop_cfun ();
    }
  m_roles.put (callee, role);
  return role;
}

bool
operator_finder::calls_maker (cgraph_node *caller)
{
  for (cgraph_edge *call = caller->callees; call; call = call->next_callee)
    {
      cgraph_node *callee = call->callee->ultimate_alias_target ();
      if (has_ssa_body (callee)
          && number_of_loops (DECL_STRUCT_FUNCTION (callee->decl)) > 1
          && POINTER_TYPE_P (TREE_TYPE (DECL_RESULT (callee->decl)))
          && role_of (callee) == AO_MAKES_ARRAY)
        return true;
    }
  return false;
}

static cgraph_node *
callee_of (cgraph_node *caller, const ao_insn &insn)
{
  cgraph_edge *call = insn.op == AO_OP_CALL
                          ? caller->get_edge ((gimple *)insn.handle)
                          : NULL;
  return call && call->callee ? call->callee->ultimate_alias_target () : NULL;
}

void
operator_finder::visit_caller (cgraph_node *caller)
{
  if (!has_ssa_body (caller) || !calls_maker (caller))
    return;
  push_cfun (DECL_STRUCT_FUNCTION (caller->decl));
  if (function_options (cfun))
    {
      function_view view (cfun);
      const ao_function *fn = view.get ();
      auto_vec<ao_operator_role> roles;
      auto_vec<bool> chosen;
      chosen.safe_grow_cleared (fn->n_insns);
      for (int i = 0; i < fn->n_insns; i++)
        {
          cgraph_node *callee = callee_of (caller, fn->insns[i]);
          roles.safe_push (callee && callee != caller ? role_of (callee)
                                                      : AO_NO_OPERATOR);
        }
      ao_choose_operator_calls (fn, function_options (cfun), roles.address (),
                                chosen.address ());
      for (int i = 0; i < fn->n_insns; i++)
        if (chosen[i])
          m_chosen.safe_push (
              caller->get_edge ((gimple *)fn->insns[i].handle));
    }
  pop_cfun ();
}

/* Marking a copy leaves the other callers of NODE as they were.  */
static cgraph_node *
copy_to_inline (cgraph_node *node)
{
  cgraph_node *copy = node->create_version_clone_with_body (
      vNULL, NULL, NULL, NULL, NULL, "inlined");
  tree &attributes = DECL_ATTRIBUTES (copy->decl);
  attributes = tree_cons (get_identifier ("flatten"), NULL_TREE, attributes);
  DECL_DISREGARD_INLINE_LIMITS (copy->decl) = true;
  return copy;
}

void
operator_finder::mark_chosen ()
{
  for (cgraph_edge *call : m_chosen)
    {
      cgraph_node *callee = call->callee->ultimate_alias_target ();
      if (!m_copies.get (callee))
        m_copies.put (callee, copy_to_inline (callee));
      push_cfun (DECL_STRUCT_FUNCTION (call->caller->decl));
      call->redirect_callee (*m_copies.get (callee));
      gimple_call_set_fndecl (call->call_stmt, call->callee->decl);
      update_stmt (call->call_stmt);
      pop_cfun ();
    }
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
    plugin_timer timer;
    operator_finder finder;
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node)
      finder.visit_caller (node);
    finder.mark_chosen ();
    return 0;
  }
};

} // namespace

void
register_operator_pass ()
{
  add_pass_after ("opt_local_passes", new operator_pass);
}
