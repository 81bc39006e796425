/* The passes for heap buffers.  */
#include "passes.h"

namespace
{

const pass_data buffer_data = { GIMPLE_PASS,
                                "affopt-buffers",
                                OPTGROUP_NONE,
                                TV_NONE,
                                PROP_cfg | PROP_ssa,
                                0,
                                0,
                                0,
                                0 };

class buffer_pass : public gimple_opt_pass
{
public:
  buffer_pass () : gimple_opt_pass (buffer_data, g) {}

  bool
  gate (function *fun) final override
  {
    return function_options (fun);
  }
};

} // namespace

void
register_buffer_passes ()
{
  add_pass_after ("graphite0", new buffer_pass);
}
