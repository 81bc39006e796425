/* New code moves the loops beside it.  A short loop that comes to lie across
   two cache lines can lose a third of its speed, so in a function that has
   changed, loops get more padding than GCC would give them.  */
#include "passes.h"

#include "affopt/loops.h"

namespace
{

const pass_data alignment_pass_data
    = { RTL_PASS, "align-affopt", OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0 };

/* One instance comes before GCC aligns the labels, and one restores the
   setting after it.  */
class alignment_pass : public rtl_opt_pass
{
public:
  explicit alignment_pass (bool after)
      : rtl_opt_pass (alignment_pass_data, g), restores (after)
  {
  }

  const bool restores;

  bool
  gate (function *fun) override
  {
    return has_new_loops (fun) && !global_options_set.x_str_align_loops;
  }

  unsigned
  execute (function *) override
  {
    static align_flags usual;
    if (restores)
      {
        align_loops = usual;
        return 0;
      }
    usual = align_loops;
    int log = floor_log2 (ao_loop_alignment ());
    if (usual.levels[0].log && usual.levels[0].log < log)
      align_loops = align_flags (log, (1 << log) - 1);
    return 0;
  }
};

} // namespace

void
register_alignment_passes ()
{
  add_pass_before ("alignments", new alignment_pass (false));
  add_pass_after ("alignments", new alignment_pass (true));
}
