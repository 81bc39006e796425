#include "settings.h"

#include "passes.h"

#include "affopt/host.h"

static const char user_attribute[] = "affopt";

/* Holds the unit's settings in LTO objects, so it can never be renamed.  The
   space keeps it out of users' reach.  */
static const char unit_attribute[] = "affopt unit";

static ao_options unit_options;

static const char *
attribute_string (tree argument)
{
  tree value = tree_strip_any_location_wrapper (TREE_VALUE (argument));
  return TREE_CODE (value) == STRING_CST ? TREE_STRING_POINTER (value) : NULL;
}

static tree
check_attribute (tree *node, tree name, tree arguments, int, bool *drop)
{
  *drop = true;
  if (TREE_CODE (*node) != FUNCTION_DECL)
    {
      warning (OPT_Wattributes, "%qE attribute only applies to functions",
               name);
      return NULL_TREE;
    }
  ao_options scratch = unit_options;
  for (; arguments; arguments = TREE_CHAIN (arguments))
    {
      char fault[AO_TEXT_SIZE] = "its arguments must be strings";
      const char *words = attribute_string (arguments);
      if (!words || !ao_options_read_attribute (&scratch, words, fault))
        {
          error ("%qE attribute: %s", name, fault);
          return NULL_TREE;
        }
    }
  *drop = false;
  return NULL_TREE;
}

static void
register_user_attribute (void *, void *)
{
  static const attribute_spec spec
      = { user_attribute,  1,   -1, true, false, false, false,
          check_attribute, NULL };
  register_attribute (&spec);
}

/* The allocator's definition may be inlined and dropped, so ask early.  */
static void
examine_unit ()
{
  static bool examined;
  if (!examined)
    unit_options.keeps_allocations = ao_unit_keeps_allocations ();
  examined = true;
}

static void
start_ipa (void *, void *)
{
  examine_unit ();
  char words[AO_TEXT_SIZE];
  ao_options_store (&unit_options, words);
  if (!flag_generate_lto || in_lto_p || !words[0])
    return;
  tree value
      = build_tree_list (NULL_TREE, build_string (strlen (words) + 1, words));
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    DECL_ATTRIBUTES (node->decl) = tree_cons (
        get_identifier (unit_attribute), value, DECL_ATTRIBUTES (node->decl));
}

/* The list has the last attribute first.  */
static void
apply_user_attributes (tree list, ao_options *options)
{
  tree attribute = lookup_attribute (user_attribute, list);
  if (!attribute)
    return;
  apply_user_attributes (TREE_CHAIN (attribute), options);
  char fault[AO_TEXT_SIZE];
  for (tree rest = TREE_VALUE (attribute); rest; rest = TREE_CHAIN (rest))
    if (const char *words = attribute_string (rest))
      ao_options_read_attribute (options, words, fault);
}

ao_options
decl_options (tree decl)
{
  examine_unit ();
  ao_options options = unit_options;
  if (tree stored = lookup_attribute (unit_attribute, DECL_ATTRIBUTES (decl)))
    ao_options_load (&options, attribute_string (TREE_VALUE (stored)));
  apply_user_attributes (DECL_ATTRIBUTES (decl), &options);
  return options;
}

const ao_options *
function_options (function *fun)
{
  static ao_options options;
  static unsigned current_uid = -1U;
  if (opt_for_fn (fun->decl, optimize) < 2 || seen_error ())
    return NULL;
  if (current_uid != DECL_UID (fun->decl))
    {
      current_uid = DECL_UID (fun->decl);
      options = decl_options (fun->decl);
      ao_budget_start_function (&options);
    }
  return ao_any_enabled (&options) ? &options : NULL;
}

/* The function in whose source BLOCK was written, if it was inlined.  Without
   -g, GCC may drop the block that stands for the call itself.  */
static tree
origin_function (tree block)
{
  tree origin = BLOCK_ABSTRACT_ORIGIN (block);
  while (origin && TREE_CODE (origin) == BLOCK)
    origin = BLOCK_SUPERCONTEXT (origin);
  return origin && TREE_CODE (origin) == FUNCTION_DECL ? origin : NULL_TREE;
}

/* Code from the same unit without an attribute, such as a container's, follows
   the function that it is inlined into.  */
static bool
has_own_settings_p (tree inlined)
{
  tree stored = lookup_attribute (unit_attribute, DECL_ATTRIBUTES (inlined));
  tree ours = lookup_attribute (unit_attribute,
                                DECL_ATTRIBUTES (current_function_decl));
  return lookup_attribute (user_attribute, DECL_ATTRIBUTES (inlined))
         || (stored && !(ours && attribute_value_equal (stored, ours)));
}

bool
ao_host_inlined_options (ao_location location, int depth, ao_options *options)
{
  tree inner = NULL_TREE;
  for (tree block = LOCATION_BLOCK ((location_t)location);
       block && TREE_CODE (block) == BLOCK; block = BLOCK_SUPERCONTEXT (block))
    {
      tree origin = origin_function (block);
      if (!origin || origin == inner || !has_own_settings_p (origin))
        continue;
      inner = origin;
      if (depth-- == 0)
        {
          *options = decl_options (origin);
          return true;
        }
    }
  return false;
}

const ao_options *
unit_settings ()
{
  return &unit_options;
}

void
init_settings (const plugin_name_args *plugin)
{
  ao_options_init (&unit_options);
  for (int i = 0; i < plugin->argc; i++)
    {
      char fault[AO_TEXT_SIZE];
      const plugin_argument &argument = plugin->argv[i];
      if (!ao_options_read_argument (&unit_options, argument.key,
                                     argument.value, fault))
        error_at (UNKNOWN_LOCATION, "affopt: %s", fault);
    }
  register_callback (plugin->base_name, PLUGIN_ATTRIBUTES,
                     register_user_attribute, NULL);
  register_callback (plugin->base_name, PLUGIN_ALL_IPA_PASSES_START, start_ipa,
                     NULL);
}
