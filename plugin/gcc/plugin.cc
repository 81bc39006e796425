/* The plugin's entry.  */
#include "compat.h"

#include "outline.h"
#include "passes.h"
#include "settings.h"

#define EXPORTED __attribute__ ((visibility ("default")))

EXPORTED int plugin_is_GPL_compatible;

/* What tells one GCC's interface from another's, as "12.2.0 (20220819,
   x86_64-linux-gnu)".  GCC's own check compares all the configure arguments,
   which some builds rewrite when they are installed.  */
struct gcc_identity
{
  char text[256];

  explicit gcc_identity (const plugin_gcc_version *version)
  {
    static const char option[] = " --target=";
    const char *given = strstr (version->configuration_arguments, option);
    const char *target = given ? given + strlen (option) : "native";
    snprintf (text, sizeof text, "%s (%s, %.*s)", version->basever,
              version->datestamp, (int)strcspn (target, " "), target);
  }
};

/* Nothing of GCC's can be called here: its interface may differ.  */
static void
explain_mismatch (const gcc_identity &built, const gcc_identity &running)
{
  fprintf (stderr,
           "affopt: note: built for GCC %s but loaded by GCC %s, so it does "
           "nothing; rebuild it with 'make CC=...' naming this compiler's "
           "gcc, native or cross\n",
           built.text, running.text);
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
  register_extremum_pass ();
  register_model_passes ();
  register_inlined_passes ();
  register_descriptor_pass ();
  register_loop_passes ();
  register_flag_passes ();
  register_alignment_passes ();
  register_operator_pass ();
}

EXPORTED int
plugin_init (plugin_name_args *plugin, plugin_gcc_version *version)
{
  const gcc_identity built (&gcc_version), running (version);
  if (strcmp (built.text, running.text) != 0)
    {
      explain_mismatch (built, running);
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
  register_pass_skipping (plugin->base_name);
  if (options->dump)
    enable_dump (options->dump);
  return 0;
}
