/* Has GCC's inliner inline the array operators that the core chooses, with
   their small helpers.  The calls go to private copies that are exempt from
   its limits on growth, which the core applies instead.  */
#include "passes.h"
#include "view.h"

#include "affopt/operators.h"
#include "affopt/queries.h"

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

/* gfortran passes such a result's descriptor as a first argument.  */
static bool
returns_array (cgraph_node *node)
{
  tree first = DECL_ARGUMENTS (node->decl);
  return first && DECL_NAME (first)
         && id_equal (DECL_NAME (first), "__result");
}

/* Whether NODE mentions a symbol that only its own COMDAT group may.  */
static bool
uses_comdat_local (cgraph_node *node)
{
  for (cgraph_edge *call = node->callees; call; call = call->next_callee)
    if (call->callee->comdat_local_p ())
      return true;
  ipa_ref *ref;
  for (unsigned i = 0; node->iterate_reference (i, ref); i++)
    if (ref->referred->comdat_local_p ())
      return true;
  return false;
}

/* The body that CALLER is sure to run for TARGET, or null if a copy of it may
   not be inlined there.  A private copy hides from GCC's inliner that the
   original can be replaced, and its exemption hides a difference in flags.  */
static cgraph_node *
inlinable_body (cgraph_node *caller, cgraph_node *target)
{
  if (!target || flag_live_patching)
    return NULL;
  availability certainty;
  cgraph_node *callee = target->ultimate_alias_target (&certainty, caller);
  tree outer = caller->decl, inner = callee->decl;
  if (certainty <= AVAIL_INTERPOSABLE || callee == caller
      || !has_ssa_body (callee) || DECL_UNINLINABLE (inner)
      || n_basic_blocks_for_fn (DECL_STRUCT_FUNCTION (inner))
             > (lang_GNU_Fortran () ? AO_MOST_FORTRAN_OPERATOR_BLOCKS
                                    : AO_MOST_OPERATOR_BLOCKS)
      || opts_for_fn (outer) != opts_for_fn (inner)
      || !targetm.target_option.can_inline_p (outer, inner)
      || !tree_versionable_function_p (inner)
      || !tree_inlinable_function_p (inner) || uses_comdat_local (callee))
    return NULL;
  return callee;
}

static cgraph_node *
inlinable_callee (cgraph_edge *call)
{
  return call && !call->call_stmt_cannot_inline_p
             ? inlinable_body (call->caller, call->callee)
             : NULL;
}

static ao_operator_role
classify (cgraph_node *node)
{
  push_cfun (DECL_STRUCT_FUNCTION (node->decl));
  ao_operator_role role;
  {
    function_view view (cfun);
    role = lang_GNU_Fortran ()
               ? ao_classify_fortran_operator (view.get (),
                                               returns_array (node))
               : ao_classify_operator (view.get (), returns_in_memory (node));
  }
  pop_cfun ();
  return role;
}

/* The function whose address CALL passes at POSITION, if its callee does
   nothing with that but call it, COUNT times.  Nothing can then tell it from a
   copy.  */
static cgraph_node *
dummy_procedure (cgraph_edge *call, unsigned position, int *count)
{
  tree arg = gimple_call_arg (call->call_stmt, position);
  cgraph_node *callee = call->callee->ultimate_alias_target ();
  if (!lang_GNU_Fortran () || TREE_CODE (arg) != ADDR_EXPR
      || TREE_CODE (TREE_OPERAND (arg, 0)) != FUNCTION_DECL
      || !opt_for_fn (call->caller->decl, flag_indirect_inlining))
    return NULL;
  push_cfun (DECL_STRUCT_FUNCTION (callee->decl));
  *count = ao_calls_of_argument (function_view (cfun).get (), position);
  pop_cfun ();
  cgraph_node *passed = cgraph_node::get (TREE_OPERAND (arg, 0));
  return *count ? inlinable_body (call->caller, passed) : NULL;
}

static bool
has_excess_precision (cgraph_node *node)
{
  push_cfun (DECL_STRUCT_FUNCTION (node->decl));
  bool found = ao_query_excess_precision (function_view (cfun).get ());
  pop_cfun ();
  return found;
}

/* Marking a copy leaves the other callers of NODE as they were.  */
static cgraph_node *
copy_to_inline (cgraph_node *node)
{
  cgraph_node *copy = node->create_version_clone_with_body (
      vNULL, NULL, NULL, NULL, NULL, "inlined");
  DECL_DISREGARD_INLINE_LIMITS (copy->decl) = true;
  return copy;
}

static void
redirect (cgraph_edge *call, cgraph_node *copy)
{
  push_cfun (DECL_STRUCT_FUNCTION (call->caller->decl));
  call->redirect_callee (copy);
  gimple_call_set_fndecl (call->call_stmt, copy->decl);
  update_stmt (call->call_stmt);
  pop_cfun ();
}

namespace
{

/* An operator, or a helper that is inlined along with it.  */
struct part
{
  cgraph_node *node;
  int caller;           /* An earlier part, or AO_NONE.  */
  int64_t frames_above; /* For its callees.  */
  cgraph_node *copy;
};

struct inline_plan
{
  ao_operator described;
  std::vector<part> parts;
};

class operator_finder
{
public:
  void visit_caller (cgraph_node *caller);
  void mark_chosen ();

private:
  ao_footprint footprint_of (cgraph_node *node);
  ao_operator_role role_of (cgraph_node *node);
  bool is_helper (cgraph_edge *call);
  bool calls_only_helpers (cgraph_node *node);
  inline_plan *plan_of_argument (cgraph_edge *call, unsigned position,
                                 int *count);
  void add_helpers (inline_plan &plan, int index);
  inline_plan &plan_for (cgraph_node *callee);
  ao_operator operator_at (cgraph_edge *call);
  bool calls_maker (cgraph_node *caller);

  std::map<cgraph_node *, ao_footprint> m_footprints;
  std::map<cgraph_node *, ao_operator_role> m_roles;
  std::map<cgraph_node *, inline_plan> m_plans;
  auto_vec<cgraph_edge *> m_chosen;
};

ao_footprint
operator_finder::footprint_of (cgraph_node *node)
{
  if (!m_footprints.count (node))
    m_footprints[node]
        = { estimate_num_insns_fn (node->decl, &eni_size_weights),
            estimated_stack_frame_size (node) };
  return m_footprints[node];
}

ao_operator_role
operator_finder::role_of (cgraph_node *node)
{
  if (!m_roles.count (node))
    m_roles[node] = classify (node);
  return m_roles[node];
}

/* Fortran has no way to declare a function inline.  */
bool
operator_finder::is_helper (cgraph_edge *call)
{
  tree decl = call->callee->decl;
  return DECL_DECLARED_INLINE_P (decl) || DECL_ARTIFICIAL (decl)
         || DECL_ABSTRACT_ORIGIN (decl)
         || (lang_GNU_Fortran () && inlinable_callee (call)
             && role_of (inlinable_callee (call)));
}

/* Whether NODE leaves no work to other functions that could be inlined.  */
bool
operator_finder::calls_only_helpers (cgraph_node *node)
{
  for (cgraph_edge *call = node->callees; call; call = call->next_callee)
    if (call->callee->definition && !is_helper (call)
        && !DECL_UNINLINABLE (call->callee->decl))
      return false;
  return true;
}

bool
is_recursive (const inline_plan &plan, int caller, cgraph_node *node)
{
  for (; caller != AO_NONE; caller = plan.parts[caller].caller)
    if (plan.parts[caller].node == node)
      return true;
  return false;
}

void
operator_finder::add_helpers (inline_plan &plan, int index)
{
  const part caller = plan.parts[index];
  for (cgraph_edge *call = caller.node->callees; call;
       call = call->next_callee)
    {
      cgraph_node *helper = inlinable_callee (call);
      if (!helper || !is_helper (call) || TREE_THIS_VOLATILE (helper->decl)
          || is_recursive (plan, index, helper))
        continue;
      ao_footprint own = footprint_of (helper);
      if (ao_take_in_helper (&plan.described.footprint, caller.frames_above,
                             own))
        plan.parts.push_back (
            { helper, index, caller.frames_above + own.frame_bytes, NULL });
    }
}

inline_plan &
operator_finder::plan_for (cgraph_node *callee)
{
  inline_plan &plan = m_plans[callee];
  if (!plan.parts.empty ())
    return plan;
  plan.described.footprint = footprint_of (callee);
  plan.parts.push_back (
      { callee, AO_NONE, plan.described.footprint.frame_bytes, NULL });
  if (!calls_only_helpers (callee))
    return plan;
  plan.described.role = role_of (callee);
  /* Breadth first, so that the nearest helpers are served first.  */
  for (unsigned i = 0; plan.described.role && i < plan.parts.size (); i++)
    {
      plan.described.has_excess_precision
          |= has_excess_precision (plan.parts[i].node);
      add_helpers (plan, i);
    }
  return plan;
}

/* Null unless CALL passes an operator at POSITION, to be inlined as well.  */
inline_plan *
operator_finder::plan_of_argument (cgraph_edge *call, unsigned position,
                                   int *count)
{
  cgraph_node *passed = dummy_procedure (call, position, count);
  return passed && plan_for (passed).described.role ? &plan_for (passed)
                                                    : NULL;
}

ao_operator
operator_finder::operator_at (cgraph_edge *call)
{
  cgraph_node *callee = inlinable_callee (call);
  ao_operator whole = callee ? plan_for (callee).described : ao_operator ();
  int count;
  for (unsigned i = 0;
       whole.role && i < gimple_call_num_args (call->call_stmt); i++)
    if (inline_plan *passed = plan_of_argument (call, i, &count))
      ao_take_in_argument (&whole, &passed->described, count);
  return whole;
}

bool
operator_finder::calls_maker (cgraph_node *caller)
{
  for (cgraph_edge *call = caller->callees; call; call = call->next_callee)
    {
      cgraph_node *callee = call->callee->ultimate_alias_target ();
      if (has_ssa_body (callee)
          && (lang_GNU_Fortran ()
              || (number_of_loops (DECL_STRUCT_FUNCTION (callee->decl)) > 1
                  && POINTER_TYPE_P (TREE_TYPE (DECL_RESULT (callee->decl)))))
          && operator_at (call).role >= AO_MAKES_ARRAY)
        return true;
    }
  return false;
}

cgraph_edge *
edge_of (cgraph_node *caller, const ao_insn &insn)
{
  return insn.op == AO_OP_CALL ? caller->get_edge ((gimple *)insn.handle)
                               : NULL;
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
      auto_vec<ao_operator> callees;
      auto_vec<bool> chosen;
      chosen.safe_grow_cleared (fn->n_insns);
      for (int i = 0; i < fn->n_insns; i++)
        callees.safe_push (operator_at (edge_of (caller, fn->insns[i])));
      ao_operator_caller described
          = { fn,
              callees.address (),
              footprint_of (caller),
              { param_large_function_insns, param_large_function_growth },
              { param_large_stack_frame, param_stack_frame_growth } };
      ao_choose_operator_calls (&described, function_options (cfun),
                                chosen.address ());
      for (int i = 0; i < fn->n_insns; i++)
        if (chosen[i])
          m_chosen.safe_push (edge_of (caller, fn->insns[i]));
    }
  pop_cfun ();
}

/* Each helper takes one call of its caller's copy, as it was counted once.  */
void
make_copies (inline_plan &plan)
{
  if (plan.parts[0].copy)
    return;
  for (part &next : plan.parts)
    {
      cgraph_edge *call = next.caller == AO_NONE
                              ? NULL
                              : plan.parts[next.caller].copy->callees;
      while (call && inlinable_callee (call) != next.node)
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

void
operator_finder::mark_chosen ()
{
  /* All copies come first, so that none brings in what was chosen for its
     original.  */
  std::vector<passed_copy> arguments;
  int count;
  for (cgraph_edge *call : m_chosen)
    {
      make_copies (m_plans[call->callee->ultimate_alias_target ()]);
      for (unsigned i = 0; i < gimple_call_num_args (call->call_stmt); i++)
        if (inline_plan *passed = plan_of_argument (call, i, &count))
          {
            make_copies (*passed);
            arguments.push_back ({ call, i, passed->parts[0].copy });
          }
    }
  for (const passed_copy &argument : arguments)
    pass_copy (argument);
  for (cgraph_edge *call : m_chosen)
    redirect (call,
              m_plans[call->callee->ultimate_alias_target ()].parts[0].copy);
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
