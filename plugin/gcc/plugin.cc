/* The plugin's entry.  */
#include "compat.h"

#include "passes.h"
#include "settings.h"

#define EXPORTED __attribute__ ((visibility ("default")))

EXPORTED int plugin_is_GPL_compatible;

/* GCC's own check also compares configure arguments, which some builds
   rewrite when they are installed.  */
static bool
built_for_p (const plugin_gcc_version *running)
{
  return !strcmp (running->basever, gcc_version.basever)
         && !strcmp (running->datestamp, gcc_version.datestamp);
}

/* Nothing of GCC's can be called here: its interface may differ.  */
static void
explain_mismatch (const plugin_gcc_version *running)
{
  fprintf (stderr,
           "affopt: note: built for GCC %s (%s) but loaded by GCC %s (%s), so "
           "it does nothing; rebuild it with 'make CC=... CXX=...' naming "
           "this compiler\n",
           gcc_version.basever, gcc_version.datestamp, running->basever,
           running->datestamp);
}

/* As if by -D, which needs no symbol that Fortran and LTO lack.  */
static void
predefine_macro ()
{
  if (lang_hooks.option_lang_mask () & (CL_C | CL_CXX))
    lang_hooks.handle_option (OPT_D, "__AFFOPT__", 1, 0, UNKNOWN_LOCATION,
                              NULL);
}

/* GCC 11 and 12 read -fdump-tree-affopt before they load the plugin.  */
static void
enable_dump (const char *flags)
{
  char *option = concat ("tree-affopt", *flags ? "-" : "", flags, NULL);
  g->get_dumps ()->dump_switch_p (option);
  free (option);
}

/* A pass goes directly after its anchor, so the last one added runs first.  */
static void
register_passes ()
{
  register_marking_pass ();
  register_buffer_passes ();
  register_loop_passes ();
  register_operator_pass ();
}

EXPORTED int
plugin_init (plugin_name_args *plugin, plugin_gcc_version *running)
{
  if (!built_for_p (running))
    {
      explain_mismatch (running);
      return 0;
    }
  static plugin_info info = { AFFOPT_VERSION, ao_options_help () };
  register_callback (plugin->base_name, PLUGIN_INFO, NULL, &info);
  init_settings (plugin);
  const ao_options *options = unit_settings ();
  /* Standard output may be carrying assembly or preprocessed source.  */
  if (options->wants_version)
    fprintf (stderr, "affopt %s for GCC %s\n", AFFOPT_VERSION,
             gcc_version.basever);
  if (options->wants_help)
    fputs (ao_options_help (), stderr);
  predefine_macro ();
  register_passes ();
  if (options->dump)
    enable_dump (options->dump);
  return 0;
}
