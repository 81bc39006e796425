#include "operator-finder.h"

#include "passes.h"
#include "summaries.h"
#include "view.h"

#include "affopt/queries.h"

/* At link time a clone has no body of its own.  */
static cgraph_node *
origin_of (cgraph_node *node)
{
  while (node->clone_of)
    node = node->clone_of;
  return node;
}

static bool
is_fortran (cgraph_node *node)
{
  const_tree unit = get_ultimate_context (origin_of (node)->decl);
  const char *language = unit ? TRANSLATION_UNIT_LANGUAGE (unit) : NULL;
  return in_lto_p ? language && strstr (language, "Fortran")
                  : lang_GNU_Fortran ();
}

/* Reads no body.  */
static bool
is_candidate (cgraph_node *node)
{
  return node->has_gimple_body_p () && ipa_size_summaries->get (node)
         && ipa_fn_summaries->get (node)
         && opt_for_fn (node->decl, optimize) >= 2
         && !opt_for_fn (node->decl, optimize_size)
         && !opt_for_fn (node->decl, flag_no_inline);
}

static ao_footprint
footprint_of (cgraph_node *node)
{
  const ipa_size_summary *summary = ipa_size_summaries->get (node);
  return { summary->self_size, summary->estimated_self_stack_size };
}

/* Null unless it can be viewed.  */
static function *
body_of (cgraph_node *node)
{
  if (!is_candidate (node))
    return NULL;
  if (in_lto_p)
    origin_of (node)->get_untransformed_body ();
  function *fun = DECL_STRUCT_FUNCTION (origin_of (node)->decl);
  return fun && fun->cfg && gimple_in_ssa_p (fun) && loops_for_fn (fun)
                 && !loops_state_satisfies_p (fun, LOOPS_NEED_FIXUP)
             ? fun
             : NULL;
}

/* gfortran passes such a result's descriptor as a first argument.  */
static bool
returns_array (function *fun)
{
  tree first = DECL_ARGUMENTS (fun->decl);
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

/* A private copy hides from GCC's inliner that the original can be replaced,
   and its exemption hides a difference in flags.  */
static cgraph_node *
inlinable_body (cgraph_node *caller, cgraph_node *target)
{
  if (!target || flag_live_patching)
    return NULL;
  availability certainty;
  cgraph_node *callee = target->ultimate_alias_target (&certainty, caller);
  if (certainty <= AVAIL_INTERPOSABLE
      || origin_of (callee) == origin_of (caller) || !is_candidate (callee)
      || footprint_of (callee).size > AO_LARGEST_CANDIDATE
      || is_fortran (callee) != is_fortran (caller)
      || (in_lto_p && !callee->versionable))
    return NULL;
  function *fun = body_of (callee);
  tree outer = caller->decl, inner = origin_of (callee)->decl;
  if (!fun || DECL_UNINLINABLE (inner)
      || n_basic_blocks_for_fn (fun) > (is_fortran (callee)
                                            ? AO_MOST_FORTRAN_OPERATOR_BLOCKS
                                            : AO_MOST_OPERATOR_BLOCKS)
      || opts_for_fn (outer) != opts_for_fn (inner)
      || !targetm.target_option.can_inline_p (outer, inner)
      || !tree_versionable_function_p (inner)
      || !tree_inlinable_function_p (inner) || uses_comdat_local (callee))
    return NULL;
  return callee;
}

cgraph_node *
inlinable_callee (cgraph_edge *call)
{
  return call && call->inline_failed && !call->call_stmt_cannot_inline_p
                 && !call->speculative && ipa_call_summaries->get (call)
             ? inlinable_body (call->caller, call->callee)
             : NULL;
}

static ao_operator_role
classify (cgraph_node *node)
{
  function *fun = body_of (node);
  push_cfun (fun);
  ao_operator_role role;
  {
    function_view view (fun);
    role
        = is_fortran (node)
              ? ao_classify_fortran_operator (view.get (), returns_array (fun))
              : ao_classify_operator (
                  view.get (), DECL_BY_REFERENCE (DECL_RESULT (fun->decl)));
  }
  pop_cfun ();
  return role;
}

/* The function whose address CALL passes at POSITION, if its callee does
   nothing with that but call it, COUNT times.  Nothing can then tell it from a
   copy.  At link time it is too late to change an argument.  */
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
  push_cfun (body_of (node));
  bool found = ao_query_excess_precision (function_view (cfun).get ());
  pop_cfun ();
  return found;
}

ao_operator_role
operator_finder::role_of (cgraph_node *node)
{
  if (!m_roles.count (node))
    m_roles[node] = classify (node);
  return m_roles[node];
}

bool
operator_finder::is_helper (cgraph_edge *call)
{
  tree decl = origin_of (call->callee)->decl;
  ao_helper_traits traits
      = { DECL_DECLARED_INLINE_P (decl) != 0,
          DECL_ARTIFICIAL (decl) || DECL_ABSTRACT_ORIGIN (decl),
          is_fortran (call->caller), AO_NO_OPERATOR };
  if (traits.is_fortran && inlinable_callee (call))
    traits.role = role_of (inlinable_callee (call));
  return ao_is_helper (traits);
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

static bool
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
  const operator_part caller = plan.parts[index];
  for (cgraph_edge *call = caller.node->callees; call;
       call = call->next_callee)
    {
      cgraph_node *helper = inlinable_callee (call);
      if (!helper || !is_helper (call) || TREE_THIS_VOLATILE (helper->decl)
          || is_recursive (plan, index, helper))
        continue;
      ao_footprint own = footprint_of (helper);
      if (ao_take_in_helper (&plan.described, caller.frames_above, own,
                             estimate_edge_growth (call)))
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
  if (!whole.role)
    return whole;
  whole.growth += estimate_edge_growth (call);
  whole.is_inlined = in_lto_p && DECL_DISREGARD_INLINE_LIMITS (callee->decl);
  int count;
  for (unsigned i = 0; !in_lto_p && i < gimple_call_num_args (call->call_stmt);
       i++)
    if (inline_plan *passed = plan_of_argument (call, i, &count))
      ao_take_in_argument (&whole, &passed->described, count);
  return whole;
}

static bool
reaches_allocator (cgraph_node *node, int depth)
{
  if (!is_candidate (node) || footprint_of (node).size > AO_LARGEST_CANDIDATE)
    return false;
  for (cgraph_edge *call = node->callees; call; call = call->next_callee)
    {
      cgraph_node *callee = call->callee->ultimate_alias_target ();
      if (library_allocator_p (callee->decl)
          || (depth && reaches_allocator (callee, depth - 1)))
        return true;
    }
  return false;
}

/* Spares most functions a view, and at link time the reading of their body. */
static bool
may_make_array (cgraph_node *node)
{
  const int helpers_deep = 2;
  if (is_fortran (node))
    return true;
  tree result = TREE_TYPE (TREE_TYPE (origin_of (node)->decl));
  if (in_lto_p
      && !((POINTER_TYPE_P (result) || TREE_ADDRESSABLE (result))
           && reaches_allocator (node, helpers_deep)))
    return false;
  function *fun = body_of (node);
  return fun && number_of_loops (fun) > 1
         && POINTER_TYPE_P (TREE_TYPE (DECL_RESULT (fun->decl)));
}

bool
operator_finder::calls_maker (cgraph_node *caller)
{
  for (cgraph_edge *call = caller->callees; call; call = call->next_callee)
    if (may_make_array (call->callee->ultimate_alias_target ())
        && operator_at (call).role >= AO_MAKES_ARRAY)
      return true;
  return false;
}

static cgraph_edge *
edge_of (cgraph_node *caller, const ao_insn &insn)
{
  return insn.op == AO_OP_CALL ? caller->get_edge ((gimple *)insn.handle)
                               : NULL;
}

static void
note_owner (const ao_value *owner, bool ends_statement)
{
  mark_inlined_temporary ((tree)owner->handle, ends_statement);
}

void
operator_finder::visit_caller (cgraph_node *caller)
{
  if (caller->inlined_to || !is_candidate (caller) || !calls_maker (caller)
      || !body_of (caller))
    return;
  push_cfun (body_of (caller));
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
        if (chosen[i] && !callees[i].is_inlined)
          m_chosen.safe_push (edge_of (caller, fn->insns[i]));
      ao_list_owners (&described, chosen.address (), note_owner);
    }
  pop_cfun ();
}

const vec<cgraph_edge *> &
operator_finder::choose_calls ()
{
  cgraph_node *node;
  if (ipa_fn_summaries && ipa_size_summaries && ipa_call_summaries)
    FOR_EACH_DEFINED_FUNCTION (node)
      visit_caller (node);
  return m_chosen;
}
