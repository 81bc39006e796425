/* Under LTO, hands the summaries of callees to partitions that lack their
   bodies.  They are made before the IPA passes, whose clones have no bodies,
   and attached after them, so that they take no part in GCC's decisions.  */
#include "passes.h"
#include "settings.h"
#include "summaries.h"

static bool
calls_allocator_p (cgraph_node *node, int depth)
{
  for (cgraph_edge *call = node->callees; call; call = call->next_callee)
    {
      cgraph_node *callee = call->callee->ultimate_alias_target ();
      bool may_pass_on
          = depth > 0 && POINTER_TYPE_P (TREE_TYPE (TREE_TYPE (callee->decl)));
      if (library_allocator_p (callee->decl)
          || (may_pass_on && calls_allocator_p (callee, depth - 1)))
        return true;
    }
  return false;
}

static void
summarise_callees ()
{
  const int wrappers_deep = 2;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (opt_for_fn (node->decl, optimize) >= 2
        && calls_allocator_p (node, wrappers_deep))
      summary_of (node, true);
}

static cgraph_node *
origin_of (cgraph_node *node)
{
  while (node->clone_of)
    node = node->clone_of;
  return node;
}

/* Whether BODY, which is NODE or is inlined there, calls another version of
   NODE.  */
static bool
calls_other_version (cgraph_node *node, cgraph_node *body)
{
  for (cgraph_edge *call = body->callees; call; call = call->next_callee)
    {
      cgraph_node *callee = call->callee->ultimate_alias_target ();
      if (call->inline_failed
              ? callee != node && origin_of (callee) == origin_of (node)
              : calls_other_version (node, callee))
        return true;
    }
  return false;
}

/* Cloning can turn a function that only called itself into a cycle.  */
static void
export_version (cgraph_node *node, ao_summary summary)
{
  summary.calls_unknown
      |= summary.calls_itself && calls_other_version (node, node);
  export_summary (node->decl, &summary);
}

static void
export_clone (cgraph_node *clone)
{
  cgraph_node *origin = origin_of (clone);
  const ao_summary *summary = summary_of (origin, false);
  clone_info *inherited = clone_info::get (origin);
  if (!summary || (inherited && inherited->param_adjustments))
    return;
  clone_info *changes = clone_info::get (clone);
  if (!changes || !changes->param_adjustments)
    return export_version (clone, *summary);
  auto_vec<int> origins;
  for (unsigned i = 0;
       i < vec_safe_length (changes->param_adjustments->m_adj_params); i++)
    origins.safe_push (changes->param_adjustments->get_original_index (i));
  ao_summary adjusted;
  ao_summarise_clone (summary, origins.address (), origins.length (),
                      &adjusted);
  export_version (clone, adjusted);
}

static void
export_summaries ()
{
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    if (node->inlined_to)
      continue;
    else if (node->clone_of)
      export_clone (node);
    else if (const ao_summary *summary = summary_of (node, false))
      export_version (node, *summary);
}

namespace
{

const pass_data link_data
    = { IPA_PASS, "link-affopt", OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0 };

class link_pass : public ipa_opt_pass_d
{
public:
  explicit link_pass (void (*work) ())
      : ipa_opt_pass_d (link_data, g, NULL, NULL, NULL, NULL, NULL, NULL, 0,
                        NULL, NULL),
        m_work (work)
  {
  }

  bool
  gate (function *) final override
  {
    return flag_wpa && ao_any_enabled (unit_settings ());
  }

  unsigned
  execute (function *) final override
  {
    plugin_timer timer;
    m_work ();
    return 0;
  }

private:
  void (*m_work) ();
};

} // namespace

void
register_export_passes ()
{
  add_pass_after ("whole-program", new link_pass (summarise_callees));
  add_pass_after ("comdats", new link_pass (export_summaries));
}
