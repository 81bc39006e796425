/* Passes that change GCC's flags for a fast path, and change them back.  */
#include "outline.h"
#include "passes.h"

#include "affopt/loops.h"

namespace
{

/* GCC vectorises a forced loop whatever it costs, as `omp simd` asks.  Ours
   should only be free of -O2's ban on epilogues, so one instance of this pass
   sets the cost model before the vectoriser, and one restores it.  Nor is it
   worth a warning when ours stay scalar.  */
class cost_model_pass : public gimple_opt_pass
{
public:
  cost_model_pass () : gimple_opt_pass (describe_pass ("costs-affopt"), g) {}

  bool
  gate (function *) override
  {
    return forces_own_loops_only ();
  }

  unsigned
  execute (function *) override
  {
    static vect_cost_model other = VECT_COST_MODEL_DYNAMIC;
    static int other_warning = 0, other_epilogues = 0;
    std::swap (flag_simd_cost_model, other);
    std::swap (warn_openmp_simd, other_warning);
    if (!ao_allows_vector_epilogues ())
      std::swap (param_vect_epilogues_nomask, other_epilogues);
    return 0;
  }
};

/* GCC allocates the registers of a light loop along with those of the loops
   around it.  Tuned for AMD, it parks their integers in vector registers, and
   then spills a tile's sums.  So in a function of ours each loop has its own
   turn.  One instance of this pass sees to that, and one undoes it.  */
class register_region_pass : public rtl_opt_pass
{
public:
  register_region_pass ()
      : rtl_opt_pass ({ RTL_PASS, "*regions-affopt", OPTGROUP_NONE, TV_NONE, 0,
                        0, 0, 0, 0 },
                      g)
  {
  }

  bool
  gate (function *fun) override
  {
    return outlined_p (fun) && !global_options_set.x_flag_ira_region;
  }

  unsigned
  execute (function *) override
  {
    static ira_region other = IRA_REGION_ALL;
    std::swap (flag_ira_region, other);
    return 0;
  }
};

} // namespace

void
register_flag_passes ()
{
  add_pass_before ("ifcvt", new cost_model_pass);
  add_pass_after ("vect", new cost_model_pass);
  add_pass_before ("ira", new register_region_pass);
  add_pass_after ("reload", new register_region_pass);
}
