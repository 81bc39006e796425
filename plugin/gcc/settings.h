/* The options of the unit and of its functions.  */
#ifndef AFFOPT_GCC_SETTINGS_H
#define AFFOPT_GCC_SETTINGS_H

#include "compat.h"

#include "affopt/options.h"

/* Reads the plugin's arguments, reporting the bad ones, and arranges for
   attributes to be read and for the settings to reach an LTO link.  */
void init_settings (const plugin_name_args *plugin);

const ao_options *unit_settings ();

/* The options of the function DECL, whatever its optimisation level.  */
ao_options decl_options (tree decl);

#endif
