#include "passes.h"

pass_data
describe_pass (const char *name)
{
  return {
    GIMPLE_PASS, name, OPTGROUP_NONE, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0
  };
}

/* Gives DUMP the remarks that GCC's passes of the same groups print.  Of
   several -fopt-info flags, GCC 12 keeps only the last for a plugin's.  */
static void
inherit_opt_info (dump_file_info *dump)
{
  const dump_file_info *other;
  for (int i = TDI_end; (other = g->get_dumps ()->get_dump_file_info (i)); i++)
    if (other->alt_state && other->optgroup_flags
        && (other->optgroup_flags | dump->optgroup_flags)
               == dump->optgroup_flags)
      {
        dump->alt_state = other->alt_state;
        dump->alt_flags |= other->alt_flags;
        if (!dump->alt_filename && other->alt_filename)
          dump->alt_filename = xstrdup (other->alt_filename);
      }
}

static void
add_pass (const char *anchor, opt_pass *pass, pass_positioning_ops position)
{
  static const char shared_name[] = "affopt";
  static int shared_dump;
  const char *name = pass->name;
  bool shares_dump = !strncmp (name, shared_name, strlen (shared_name));
  if (shares_dump)
    pass->optinfo_flags = OPTGROUP_LOOP | OPTGROUP_OTHER;
  /* The first of them gives the dump its name.  */
  if (shares_dump && !shared_dump)
    pass->name = shared_name;
  register_pass (pass, position, anchor, 1);
  pass->name = name;
  if (pass->static_pass_number > 0)
    inherit_opt_info (
        g->get_dumps ()->get_dump_file_info (pass->static_pass_number));
  if (shares_dump && !shared_dump)
    shared_dump = pass->static_pass_number;
  else if (shares_dump)
    pass->static_pass_number = shared_dump;
}

void
add_pass_after (const char *anchor, opt_pass *pass)
{
  add_pass (anchor, pass, PASS_POS_INSERT_AFTER);
}

void
add_pass_before (const char *anchor, opt_pass *pass)
{
  add_pass (anchor, pass, PASS_POS_INSERT_BEFORE);
}

plugin_timer::plugin_timer ()
{
  if (g_timer)
    g_timer->push_client_item ("affopt");
}

plugin_timer::~plugin_timer ()
{
  if (g_timer)
    g_timer->pop_client_item ();
}
