#include "summaries.h"

#include "passes.h"
#include "settings.h"
#include "view.h"

/* Carries a summary from the whole-program stage of an LTO link to its
   partitions.  No object file holds it, so its layout is free to change.  */
static const char summary_attribute[] = "affopt summary";

/* By DECL_UID; null while it is being made, or if it cannot be.  */
typedef hash_map<int_hash<int, -1, -2>, ao_summary *> summary_map;

static summary_map &
summaries ()
{
  static summary_map *map;
  if (!map)
    map = new summary_map;
  return *map;
}

void
export_summary (tree decl, const ao_summary *summary)
{
  tree bytes = build_string (sizeof *summary, (const char *)summary);
  DECL_ATTRIBUTES (decl)
      = tree_cons (get_identifier (summary_attribute),
                   build_tree_list (NULL_TREE, bytes), DECL_ATTRIBUTES (decl));
}

static const ao_summary *
imported_summary (tree decl)
{
  tree attribute
      = lookup_attribute (summary_attribute, DECL_ATTRIBUTES (decl));
  tree bytes = attribute ? TREE_VALUE (TREE_VALUE (attribute)) : NULL_TREE;
  if (!bytes || TREE_STRING_LENGTH (bytes) != sizeof (ao_summary))
    return NULL;
  ao_summary *summary = new ao_summary;
  memcpy (summary, TREE_STRING_POINTER (bytes), sizeof *summary);
  summaries ().put (DECL_UID (decl), summary);
  return summary;
}

static bool
viewable_p (cgraph_node *node)
{
  if (!node->has_gimple_body_p () || node->clone_of
      || TREE_ASM_WRITTEN (node->decl))
    return false;
  if (flag_wpa)
    node->get_untransformed_body ();
  function *fun = DECL_STRUCT_FUNCTION (node->decl);
  return fun && fun->cfg && gimple_in_ssa_p (fun) && loops_for_fn (fun)
         && !loops_state_satisfies_p (fun, LOOPS_NEED_FIXUP);
}

/* GCC mostly compiles callees first; this is for those that it has not.  */
static const ao_summary *
summarise_ahead (cgraph_node *node)
{
  static int depth;
  const int deepest = 32;
  if (depth == deepest)
    return NULL;
  summaries ().put (DECL_UID (node->decl), NULL);
  if (!viewable_p (node))
    return NULL;
  ao_summary *summary = new ao_summary;
  ao_options options = decl_options (node->decl);
  depth++;
  push_cfun (DECL_STRUCT_FUNCTION (node->decl));
  ao_summarise (function_view (cfun).get (), &options, false, summary);
  pop_cfun ();
  depth--;
  summaries ().put (DECL_UID (node->decl), summary);
  return summary;
}

const ao_summary *
summary_of (cgraph_node *node, bool may_look_ahead)
{
  if (ao_summary **known = summaries ().get (DECL_UID (node->decl)))
    return *known;
  if (const ao_summary *imported = imported_summary (node->decl))
    return imported;
  return may_look_ahead ? summarise_ahead (node) : NULL;
}

static bool
external_p (tree decl, cgraph_node *node)
{
  bool defined = node
                 && (node->in_other_partition
                     || (node->definition && !DECL_EXTERNAL (decl)));
  return !defined && TREE_PUBLIC (decl);
}

static ao_callee
describe_function (tree decl, bool may_look_ahead)
{
  if (!decl || TREE_CODE (decl) != FUNCTION_DECL)
    return { AO_CALLEE_UNKNOWN, NULL };
  cgraph_node *node = cgraph_node::get (decl);
  if (decl != current_function_decl && standard_function_p (decl))
    return { AO_CALLEE_SYSTEM, NULL };
  if (decl != current_function_decl && external_p (decl, node))
    return { AO_CALLEE_EXTERNAL, NULL };
  availability certainty = AVAIL_NOT_AVAILABLE;
  if (node && !flag_live_patching)
    node = node->ultimate_alias_target (
        &certainty, cgraph_node::get (current_function_decl));
  if (certainty <= AVAIL_INTERPOSABLE)
    return { AO_CALLEE_UNKNOWN, NULL };
  if (node->decl == current_function_decl)
    return { AO_CALLEE_SELF, NULL };
  const ao_summary *summary = summary_of (node, may_look_ahead);
  /* GCC may yet redirect such a function's recursive calls to this clone.  */
  if (summary && summary->calls_itself
      && DECL_ORIGIN (node->decl) == DECL_ORIGIN (current_function_decl))
    return { AO_CALLEE_UNKNOWN, NULL };
  return { summary ? AO_CALLEE_SUMMARISED : AO_CALLEE_UNKNOWN, summary };
}

ao_callee
ao_host_callee (const ao_insn *call)
{
  return describe_function (gimple_call_fndecl ((gimple *)call->handle), true);
}

ao_callee
ao_host_function_at (const ao_value *address)
{
  tree value = (tree)address->handle;
  return describe_function (
      TREE_CODE (value) == ADDR_EXPR ? TREE_OPERAND (value, 0) : NULL_TREE,
      true);
}

bool
library_allocator_p (tree decl)
{
  if (!fndecl_built_in_p (decl, BUILT_IN_NORMAL))
    return DECL_IS_OPERATOR_NEW_P (decl) && replaceable_operator_p (decl);
  built_in_function code = DECL_FUNCTION_CODE (decl);
  return code == BUILT_IN_MALLOC || code == BUILT_IN_CALLOC
         || code == BUILT_IN_ALIGNED_ALLOC || code == BUILT_IN_STRDUP
         || code == BUILT_IN_STRNDUP;
}

bool
allocator_p (tree decl)
{
  if (library_allocator_p (decl))
    return true;
  if (!POINTER_TYPE_P (TREE_TYPE (TREE_TYPE (decl))))
    return false;
  const ao_summary *summary = describe_function (decl, true).summary;
  return summary && summary->allocates;
}

static bool
find_allocator ()
{
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    {
      const ao_summary *summary
          = node->in_other_partition ? summary_of (node, false) : NULL;
      if (library_allocator_p (node->decl) || (summary && summary->allocates))
        return true;
    }
  return false;
}

bool
unit_allocates_p ()
{
  /* -fdump-passes asks before there is a call graph.  */
  if (symtab->state == PARSING)
    return false;
  static const bool found = find_allocator ();
  return found;
}

bool
summary_wanted_p ()
{
  cgraph_node *node = cgraph_node::get (current_function_decl);
  return unit_allocates_p ()
         && (node->has_aliases_p ()
             || ((node->callers || node->address_taken)
                 && node->get_availability () > AVAIL_INTERPOSABLE));
}

void
record_summary (const ao_summary &summary)
{
  ao_summary *&known
      = summaries ().get_or_insert (DECL_UID (current_function_decl));
  delete known;
  known = new ao_summary (summary);
}
