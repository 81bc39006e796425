/* Remarks, the dump file and facts about the compilation, for the core.  */
#include "host.h"

#include "affopt/host.h"

location_t
user_location (location_t location)
{
  location_t outer = expansion_point_location_if_in_system_header (location);
  for (tree block = LOCATION_BLOCK (location);
       block && TREE_CODE (block) == BLOCK && in_system_header_at (outer);
       block = BLOCK_SUPERCONTEXT (block))
    if (inlined_function_outer_scope_p (block))
      outer = expansion_point_location_if_in_system_header (
          BLOCK_SOURCE_LOCATION (block));
  return in_system_header_at (outer) ? location : outer;
}

bool
ao_host_wants_remarks (void)
{
  return dump_enabled_p ();
}

/* Optimisation records are read by function, so there each keeps its own.  */
ao_novelty
ao_host_note_remark (ao_transformation transformation, ao_location location,
                     const char *text)
{
  using remark = std::pair<unsigned, hashval_t>; /* Its function and text.  */
  static std::map<std::pair<location_t, int>, std::set<remark>> said;
  std::set<remark> &here
      = said[{ get_pure_location (user_location (location)), transformation }];
  remark own (DECL_UID (current_function_decl), htab_hash_string (text));
  bool is_known = false, differs = false;
  for (const remark &other : here)
    {
      is_known |= other.second == own.second;
      differs |= other.first != own.first && other.second != own.second;
    }
  if (!here.insert (own).second
      || (is_known && !flag_save_optimization_record))
    return AO_REPEATED_REMARK;
  return differs ? AO_REMARK_ON_COPY : AO_NEW_REMARK;
}

const char *
ao_host_function_name (void)
{
  return lang_hooks.decl_printable_name (current_function_decl, 1);
}

const char *
ao_host_other_file (ao_location location, ao_location cited)
{
  const char *own = LOCATION_FILE (user_location (location));
  const char *other = LOCATION_FILE (user_location (cited));
  return own && other && strcmp (own, other) ? other : NULL;
}

/* The scope of the function that the code at LOCATION was inlined from.  */
static tree
inlined_scope (location_t location)
{
  tree block = LOCATION_BLOCK (location);
  for (; block && TREE_CODE (block) == BLOCK;
       block = BLOCK_SUPERCONTEXT (block))
    if (inlined_function_outer_scope_p (block))
      return block;
  return NULL_TREE;
}

ao_location
ao_host_outside_wrappers (ao_location location)
{
  while (tree scope = inlined_scope (location))
    {
      tree callee = block_ultimate_origin (scope);
      if (!callee || TREE_CODE (callee) != FUNCTION_DECL
          || !(in_system_header_at (location)
               || DECL_CXX_CONSTRUCTOR_P (callee)
               || POINTER_TYPE_P (TREE_TYPE (TREE_TYPE (callee)))))
        break;
      location = set_block (BLOCK_SOURCE_LOCATION (scope),
                            BLOCK_SUPERCONTEXT (scope));
    }
  return location;
}

/* The variable that is VALUE, or the field or variable that it is loaded from.
 */
static tree
declaration_of (tree value)
{
  if (TREE_CODE (value) != SSA_NAME)
    return TREE_CODE (value) == ADDR_EXPR ? TREE_OPERAND (value, 0) : value;
  gimple *def = SSA_NAME_DEF_STMT (value);
  if (SSA_NAME_VAR (value) || !def || !gimple_assign_load_p (def))
    return SSA_NAME_VAR (value);
  tree source = gimple_assign_rhs1 (def);
  return TREE_CODE (source) == COMPONENT_REF ? TREE_OPERAND (source, 1)
                                             : source;
}

/* A variable of an inlined callee means nothing at the call.  */
const char *
ao_host_value_name (const ao_value *value, ao_location location)
{
  tree decl = value->handle ? declaration_of ((tree)value->handle) : NULL_TREE;
  if (!decl || !DECL_P (decl) || DECL_ARTIFICIAL (decl) || !DECL_NAME (decl)
      || !DECL_SOURCE_LOCATION (decl) || DECL_IN_SYSTEM_HEADER (decl))
    return NULL;
  tree owner = decl_function_context (DECL_ORIGIN (decl));
  tree scope = inlined_scope (location);
  bool is_visible = !owner || owner == DECL_ORIGIN (current_function_decl)
                    || (scope && owner == block_ultimate_origin (scope));
  return is_visible ? IDENTIFIER_POINTER (DECL_NAME (decl)) : NULL;
}

void
ao_host_remark (bool applied, ao_location location, const char *text)
{
  /* Users can do nothing about the library's own functions.  */
  if (!applied && in_system_header_at (user_location (location)))
    return;
  record_working_directory ();
  dump_flags_t kind
      = applied ? MSG_OPTIMIZED_LOCATIONS : MSG_MISSED_OPTIMIZATION;
  if (dump_file && !(dump_flags & kind))
    fprintf (dump_file, "line %d: %s: %s\n", ao_host_line (location),
             applied ? "optimized" : "missed", text);
  dump_printf_loc (
      kind, dump_user_location_t::from_location_t (user_location (location)),
      "%s\n", text);
}

int
ao_host_line (ao_location location)
{
  return LOCATION_LINE (user_location (location));
}

FILE *
ao_host_dump_file (void)
{
  return dump_file;
}

const char *
ao_host_flag (unsigned index)
{
  if (index >= save_decoded_options_count)
    return NULL;
  const char *text = save_decoded_options[index].orig_option_with_args_text;
  return text ? text : "";
}

bool
ao_host_sanitizes_heap (void)
{
  return flag_sanitize
         & (SANITIZE_ADDRESS | SANITIZE_HWADDRESS | SANITIZE_THREAD
            | SANITIZE_LEAK);
}

bool
ao_host_defines_any (bool (*matches) (const char *symbol))
{
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if ((node->in_other_partition
         || (node->definition && !DECL_EXTERNAL (node->decl)))
        && matches (targetm.strip_name_encoding (
            IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (node->decl)))))
      return true;
  return false;
}
