#include "passes.h"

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
