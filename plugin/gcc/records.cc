/* Notes that only affopt-report reads.  */
#include "host.h"

#include "affopt/host.h"

static const dump_flags_t note = MSG_NOTE | MSG_PRIORITY_INTERNALS;

bool
ao_host_keeps_records (void)
{
  return flag_save_optimization_record;
}

void
record_working_directory ()
{
  static bool recorded;
  if (flag_save_optimization_record && !recorded)
    dump_printf_loc (note, dump_user_location_t (), "affopt: compiled in %s\n",
                     getpwd ());
  recorded = true;
}

/* A profile gives the innermost line of inlined code, also in a system header.
   A note's location carries the name of the file.  */
static void
record_lines (const ao_function *fn, int loop)
{
  std::map<std::string, std::map<int, location_t>> files;
  for (int b = fn->loops[loop].header; b <= fn->loops[loop].last_block; b++)
    for (int i = fn->blocks[b].first;
         fn->blocks[b].loop == loop && i <= fn->blocks[b].last; i++)
      {
        expanded_location place = expand_location (fn->insns[i].location);
        if (place.file && place.line && fn->insns[i].op != AO_OP_PHI)
          files[place.file][place.line] = fn->insns[i].location;
      }
  for (const auto &file : files)
    {
      std::string lines;
      for (const auto &line : file.second)
        lines += " " + std::to_string (line.first);
      location_t first = get_pure_location (file.second.begin ()->second);
      dump_printf_loc (note, dump_user_location_t::from_location_t (first),
                       "affopt: loop %d has lines%s\n", loop, lines.c_str ());
    }
}

void
ao_host_record_loop (const ao_function *fn, int loop, int fast_path,
                     const char *cause)
{
  record_working_directory ();
  location_t location = user_location (fn->loops[loop].location);
  dump_printf_loc (note, dump_user_location_t::from_location_t (location),
                   "affopt: loop %d in loop %d, fast path %d: %s\n", loop,
                   fn->loops[loop].parent, fast_path, cause);
  record_lines (fn, loop);
}
