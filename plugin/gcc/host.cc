/* Remarks, the dump file and facts about the compilation, for the core.  */
#include "compat.h"

#include "affopt/host.h"

/* Climbs out of the inlined code of system headers.  */
static location_t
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

/* An optimisation record names files as the command line did, so
   affopt-report must be told where the compiler ran.  */
static void
record_working_directory ()
{
  static bool recorded;
  if (flag_save_optimization_record && !recorded)
    dump_printf_loc (MSG_NOTE | MSG_PRIORITY_INTERNALS,
                     dump_user_location_t (), "affopt: compiled in %s\n",
                     getpwd ());
  recorded = true;
}

/* Inlining and unrolling make many copies of one line.  */
static bool
is_repeated (location_t location, const char *text)
{
  static std::set<std::pair<location_t, std::string>> said;
  static tree function;
  if (function != current_function_decl)
    said.clear ();
  function = current_function_decl;
  return !said.emplace (get_pure_location (location), text).second;
}

void
ao_host_remark (bool applied, ao_location location, const char *text)
{
  /* Users can do nothing about the library's own functions.  */
  if (!applied
      && (in_system_header_at (user_location (location))
          || is_repeated (user_location (location), text)))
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
